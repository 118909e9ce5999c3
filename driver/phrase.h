/* The words for a call, a place and a block, which every message shares. */
#ifndef DRIVER_PHRASE_H
#define DRIVER_PHRASE_H

#include "driver/subject.h"
#include "trace/trace.h"

/* Short text returned by value. */
struct phrase {
    char text[200];
};

struct phrase phrase(const char *format, ...) PRINTF_LIKE(1);

/* "heap offset 16", or for a library an address. */
struct phrase place_phrase(const struct subject *subject, int64_t offset);

/* "mm_realloc(block 3, 100)", or "mm_init" for NO_OP. */
struct phrase call_phrase(const struct subject *subject, const struct trace *trace, uint32_t op);

/* "block 3 (24 bytes at heap offset 16, allocated on line 5)". */
struct phrase block_phrase(const struct subject *subject, const struct trace *trace,
                           struct extent block);

#endif
