/* One call as valgrind prints it, such as "realloc(0x4A42090,500)". */
#ifndef TRACE_IMPORT_VALGRIND_CALL_H
#define TRACE_IMPORT_VALGRIND_CALL_H

#include <stdbool.h>
#include <stdint.h>

enum call_effect {
    CALL_ALLOCATES, /* malloc, realloc, new and their kin: a result follows */
    CALL_FREES,
    CALL_OVERFLOWS, /* a count times a size that is too large: no result follows */
    CALL_ASKS,      /* it changes nothing, but a result follows */
    CALL_IDLES,     /* it changes nothing */
    CALL_GARBLED,   /* its name is known, and its arguments cannot be read */
};

struct valgrind_call {
    enum call_effect effect;
    uint64_t old, size;
    bool resizes; /* it is a realloc, be it of NULL */
};

/* Returns what follows the call that starts `text`, or NULL if none does. */
const char *after_valgrind_call(const char *text, struct valgrind_call *call);

#endif
