#include "driver/diagnose/source.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/lines.h"
#include "base/process.h"
#include "base/text.h"
#include "driver/module/symbols.h"

enum { LOOKUP_SECONDS = 5, LOOKUP_OUTPUT = 1 << 20, LONGEST_STRAIGHT_RUN = 40, LONGEST_TEXT = 200 };

/* `place` is "FILE:LINE", maybe with a discriminator after it, or has ? for either. */
static void add_frame(struct frames *frames, const char *function, char *place) {
    char *colon = strrchr(place, ':');
    struct frame frame = {.line = colon ? strtoul(colon + 1, NULL, 10) : 0};
    if (colon)
        *colon = '\0';
    if (ends_with(place, "module/include/glue.c") || strcmp(function, "??") == 0)
        return;
    frame.function = xstrdup(function);
    frame.file = frame.line > 0 ? xstrdup(place) : NULL;
    PUSH(frames->items, frames->count, frame);
}

static bool ask_addr2line(const char *module, const struct stack *stack, struct frames *frames) {
    struct strings command = {0}, lines = {0};
    strings_split(&command, "addr2line -f -i -e", " ");
    strings_add(&command, "%s", module);
    for (uint32_t i = 0; i < stack->depth; i++)
        strings_add(&command, "0x%" PRIx32, stack->pcs[i]);
    struct captured run;
    struct error ignored;
    bool ok = process_capture(&(struct spawn){.argv = command.items}, LOOKUP_SECONDS, LOOKUP_OUTPUT,
                              &run, &ignored) &&
              run.status == 0;
    if (ok)
        strings_split(&lines, run.output, "\n");
    for (size_t i = 0; i + 1 < lines.count; i++) {
        if (!strchr(lines.items[i], ':')) { /* a function's name, not a warning */
            add_frame(frames, lines.items[i], lines.items[i + 1]);
            i++;
        }
    }
    free(run.output);
    strings_free(&lines);
    strings_free(&command);
    return ok;
}

static void ask_symbol_table(const char *module, const struct stack *stack, struct frames *frames) {
    struct symbols symbols;
    struct error ignored;
    if (!symbols_read(module, &symbols, &ignored))
        return;
    for (uint32_t i = 0; i < stack->depth; i++) {
        for (size_t k = 0; k < symbols.count; k++) {
            const struct symbol *symbol = &symbols.items[k];
            if (symbol->kind == SYMBOL_FUNCTION && stack->pcs[i] - symbol->address < symbol->size &&
                !starts_with(symbol->name, "guarded_"))
                add_frame(frames, symbol->name, (char[]){""});
        }
    }
    symbols_free(&symbols);
}

struct frames frames_of(const char *module, const struct stack *stack) {
    struct frames frames = {0};
    if (stack->depth > 0 && !ask_addr2line(module, stack, &frames))
        ask_symbol_table(module, stack, &frames);
    return frames;
}

void frames_free(struct frames *frames) {
    for (size_t i = 0; i < frames->count; i++) {
        free(frames->items[i].function);
        free(frames->items[i].file);
    }
    free(frames->items);
    *frames = (struct frames){0};
}

/* On success the frame's line is the current one, and `lines` is to be closed. */
static bool open_at(const struct frame *frame, struct lines *lines) {
    struct error ignored;
    if (!frame->file || !is_file(frame->file) || !lines_open(lines, frame->file, &ignored))
        return false;
    while (lines_next(lines, &ignored))
        if (lines->number == frame->line)
            return true;
    lines_close(lines);
    return false;
}

/* What an allocator prints belongs on stderr alone, so a line is quoted without its strings. */
static void empty_strings(char *text) {
    char *to = text;
    for (const char *from = text; *from; from += *from != '\0') {
        bool opens = *from == '"' && (from == text || from[-1] != '\'');
        *to++ = *from;
        if (!opens)
            continue;
        const char *start = ++from;
        while (*from && *from != '"')
            from += *from == '\\' && from[1] ? 2 : 1;
        for (int dots = 0; dots < 3 && dots < from - start; dots++)
            *to++ = '.';
        if (*from)
            *to++ = '"';
    }
    *to = '\0';
}

char *frame_text(const struct frame *frame) {
    struct lines lines;
    if (!open_at(frame, &lines))
        return NULL;
    char *text = xformat("%.*s", LONGEST_TEXT, lines.text + strspn(lines.text, " \t"));
    lines_close(&lines);
    empty_strings(text);
    return text;
}

bool frame_seek_return(struct frame *frame) {
    struct lines lines;
    struct error ignored;
    if (!open_at(frame, &lines))
        return false;
    bool found;
    while (!(found = strstr(lines.text, "return ") || strstr(lines.text, "return(")) &&
           lines.text[0] != '}' && lines.number < frame->line + LONGEST_STRAIGHT_RUN &&
           lines_next(&lines, &ignored))
        continue;
    if (found)
        frame->line = (unsigned long)lines.number;
    lines_close(&lines);
    return found;
}
