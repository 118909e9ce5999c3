#include "base/lines.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

enum { CHUNK = 1 << 16 };

void lines_from(struct lines *lines, FILE *file, const char *name) {
    *lines = (struct lines){.name = name, .file = file};
    lines->text = lines->buffer = xcalloc(LINE_LIMIT + CHUNK + 1, 1);
}

void lines_from_memory(struct lines *lines, const char *text, size_t length, const char *name) {
    /* fmemopen may refuse an empty buffer; no file reads as an empty one. */
    lines_from(lines, length ? fmemopen((void *)(uintptr_t)text, length, "r") : NULL, name);
}

bool lines_open(struct lines *lines, const char *path, struct error *error) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
    if (!file)
        return fail_errno(error, path);
    lines_from(lines, file, path);
    return true;
}

void lines_close(struct lines *lines) {
    if (lines->file && lines->file != stdin)
        fclose(lines->file);
    free(lines->buffer);
    lines->file = NULL;
    lines->buffer = lines->text = NULL;
}

/* Moves what is unread to the front, and reads more after it. Returns whether any came. */
static bool refill(struct lines *lines) {
    lines->filled -= lines->next;
    memmove(lines->buffer, lines->buffer + lines->next, lines->filled);
    lines->next = 0;
    size_t got = lines->file ? fread(lines->buffer + lines->filled, 1, CHUNK, lines->file) : 0;
    lines->filled += got;
    lines->buffer[lines->filled] = '\0';
    return got > 0;
}

/* The length of the next line, as far as an ending, a NUL, the limit or the end of the file. */
static size_t measure(struct lines *lines) {
    size_t length = 0;
    do {
        length += strcspn(lines->buffer + lines->next + length, "\r\n");
    } while (lines->next + length == lines->filled && length <= LINE_LIMIT && refill(lines));
    return length;
}

static bool refuse(struct lines *lines, struct error *error, const char *reason) {
    lines->failed = true;
    return fail(error, "%s:%" PRIu64 ": %s", lines->name, lines->number, reason);
}

bool lines_next(struct lines *lines, struct error *error) {
    if (lines->next == lines->filled)
        refill(lines);
    if (lines->after_cr && lines->buffer[lines->next] == '\n')
        lines->next++;
    size_t length = measure(lines);
    lines->ended = lines->next + length < lines->filled;
    if (!lines->ended && lines->file && ferror(lines->file)) {
        lines->failed = true;
        return fail_errno(error, lines->name);
    }
    lines->text = lines->buffer + lines->next;
    lines->after_cr = lines->text[length] == '\r';
    if (!lines->ended && length == 0)
        return false;
    lines->number++;
    if (length > LINE_LIMIT)
        return refuse(lines, error, "this line is longer than the limit of 1 MiB");
    if (lines->ended && !lines->text[length])
        return refuse(lines, error, "this is a binary or UTF-16 file; save it as UTF-8 text");
    lines->text[length] = '\0';
    lines->next += length + lines->ended;
    if (lines->number == 1 && starts_with(lines->text, "\xef\xbb\xbf"))
        lines->text += 3;
    return true;
}

void lines_error(const struct lines *lines, struct error *error, const char *format, ...) {
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    error_set(error, "%s:%" PRIu64 ": %s\n    %.200s", lines->name, lines->number, reason,
              lines->text);
}
