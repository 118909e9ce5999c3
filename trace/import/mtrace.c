/*   = Start
 *   @ CALLER + ADDRESS SIZE     malloc and its kin; the address is (nil) if it failed
 *   @ CALLER - ADDRESS          free
 *   @ CALLER < OLD              realloc, on two lines
 *   @ CALLER > ADDRESS SIZE
 *   @ CALLER ! OLD SIZE         a realloc that failed
 *
 * The caller may be absent, or hold any character, so a line is read from the right. */
#include "trace/import/mtrace.h"

#include <string.h>

struct event {
    char sign;
    uint64_t address, size;
};

/* Moves *end back to the start of the word before it, and returns that word's length. */
static size_t word_before(const char *text, const char **end) {
    const char *stop = *end;
    while (stop > text && is_blank(stop[-1]))
        stop--;
    for (*end = stop; *end > text && !is_blank((*end)[-1]);)
        (*end)--;
    return (size_t)(stop - *end);
}

/* Every number is hexadecimal, but for a bare 0 and (nil). */
static bool read_hex(const char *word, size_t length, uint64_t *value) {
    return (*word == '0' || *word == '(') && after_number(word, value) == word + length;
}

static bool parse(const char *text, struct event *event) {
    const char *word = text + strlen(text);
    uint64_t numbers[2];
    size_t count = 0, length = word_before(text, &word);
    while (count < 2 && read_hex(word, length, &numbers[count])) {
        count++;
        length = word_before(text, &word);
    }
    if (count == 0 || length != 1 || !strchr(count == 1 ? "-<" : "+>!", *word))
        return false;
    *event = (struct event){*word, numbers[count - 1], count == 2 ? numbers[0] : 0};
    return word == text || *text == '@';
}

bool is_mtrace_line(const char *text) {
    struct event event;
    return parse(after_blanks(text), &event);
}

void mtrace_finish(struct mtrace_reader *reader, struct log *log) {
    if (reader->old_line)
        log_lose_call(log, reader->old_line);
    *reader = (struct mtrace_reader){0};
}

static void apply(struct mtrace_reader *reader, struct log *log, struct event event) {
    uint64_t old = 0;
    if (event.sign == '>' && reader->old_line) {
        old = reader->old;
        reader->old_line = 0;
    } else if (event.sign == '>') {
        old = UINT64_MAX; /* of a block that was never seen */
    }
    mtrace_finish(reader, log);
    if (event.sign == '<')
        *reader = (struct mtrace_reader){event.address, log->lines->number};
    else if (event.sign == '-')
        log_call(log, 0, event.address, 0, 0);
    else
        log_call(log, 0, old, event.size, event.sign == '!' ? 0 : event.address);
}

void mtrace_read_line(struct mtrace_reader *reader, struct log *log) {
    const char *text = after_blanks(log->lines->text);
    if (!*text || *text == '=')
        return;
    struct event event;
    /* glibc ends every line. In one with no ending, a size may have lost its last digits. */
    if (parse(text, &event) && (log->lines->ended || event.sign == '-')) {
        apply(reader, log, event);
        return;
    }
    log_lose_call(log, reader->old_line ? reader->old_line : log->lines->number);
    *reader = (struct mtrace_reader){0};
}
