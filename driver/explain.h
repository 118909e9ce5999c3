/* Puts a worker's verdict into plain words. */
#ifndef DRIVER_EXPLAIN_H
#define DRIVER_EXPLAIN_H

#include "driver/result.h"

/* The failure that a trial has ended in. */
struct failure *failure_of(const struct trial *trial, const struct settings *settings);

/* One that no trial found. It takes over the message. */
struct failure *failure_saying(enum failure_kind kind, char *message);

const char *rule_name(enum rule rule);

/* Short text returned by value. */
struct phrase {
    char text[200];
};

/* "mm_realloc(block 3, 100)", or "mm_init" for NO_OP. */
struct phrase call_phrase(const struct subject *subject, const struct trace *trace, uint32_t op);

/* "block 3 (24 bytes at heap offset 16, allocated on line 5)". */
struct phrase block_phrase(const struct subject *subject, const struct trace *trace,
                           struct extent block);

#endif
