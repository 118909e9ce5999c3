/* From addresses in a module to places in its source. */
#ifndef DRIVER_DIAGNOSE_SOURCE_H
#define DRIVER_DIAGNOSE_SOURCE_H

#include "driver/protocol.h"

#include <stdbool.h>
#include <stddef.h>

struct frame {
    char *function;
    char *file; /* NULL when only the function is known */
    unsigned long line;
};

struct frames {
    struct frame *items;
    size_t count;
};

/* In the stack's order, with inlined calls spelt out and the glue left out. Lines come from
 * addr2line. Without it, functions come from the symbol table. */
struct frames frames_of(const char *module, const struct stack *stack);
void frames_free(struct frames *frames);

/* The text of a frame's line, with dots for its strings, to be freed; NULL if it cannot be read. */
char *frame_text(const struct frame *frame);

/* Moves a frame on to the first return statement from its line, if there is one close by. */
bool frame_seek_return(struct frame *frame);

#endif
