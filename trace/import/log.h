/* What the readers of the two formats share: the heaps that they fill, and ways to read a word. */
#ifndef TRACE_IMPORT_LOG_H
#define TRACE_IMPORT_LOG_H

#include "base/map.h"
#include "base/text.h"
#include "trace/import/import.h"

struct log_process {
    uint64_t pid;
    struct trace trace;
    struct addresses addresses;
};

struct log {
    const struct lines *lines;
    uint32_t op_limit;
    struct log_process *processes; /* those that made a call */
    size_t process_count;
    struct map places; /* from a pid to its place in `processes`, from 1 */
    struct log_damage damage;
};

/* One whole call, in the terms of addresses_call. */
void log_call(struct log *log, uint64_t pid, uint64_t old, uint64_t size, uint64_t result);

/* Counts a call on that line as lost. */
void log_lose_call(struct log *log, uint64_t line);

void log_free(struct log *log);

static inline const char *after_blanks(const char *text) {
    while (is_blank(*text))
        text++;
    return text;
}

/* Reads a number as printf writes it: in decimal, in hexadecimal after 0x, or as (nil). Returns
 * what follows it, or NULL. */
const char *after_number(const char *text, uint64_t *value);

#endif
