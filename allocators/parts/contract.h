/* What every allocator owes its caller, whatever its design: the alignment, and the edge cases of
 * realloc and calloc. */
#ifndef ALLOCATORS_PARTS_CONTRACT_H
#define ALLOCATORS_PARTS_CONTRACT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "memlib.h"

enum { ALIGNMENT = 16 };

/* Whether a request is worth trying. One that is can be rounded up, even to a power of two, with
 * no fear of overflow. A request for 0 bytes gets NULL. */
static inline bool is_possible(size_t request) {
    return request > 0 && request <= SIZE_MAX / 4;
}

/* mem_sbrk, for sizes. */
static inline bool raise_break(size_t bytes) {
    return bytes <= INTPTR_MAX && mem_sbrk((intptr_t)bytes) != (void *)-1;
}

/* The calls from which realloc is made. */
struct realloc_steps {
    void *(*malloc)(size_t size);
    void (*free)(void *payload);
    bool (*resize)(void *payload, size_t size); /* in place; it may refuse only to grow */
    size_t (*capacity)(void *payload);
};

static inline void *realloc_with(struct realloc_steps steps, void *payload, size_t size) {
    if (!payload)
        return steps.malloc(size);
    if (size == 0) {
        steps.free(payload);
        return NULL;
    }
    if (!is_possible(size))
        return NULL;
    if (steps.resize(payload, size))
        return payload;
    void *moved = steps.malloc(size);
    if (moved) {
        memcpy(moved, payload, steps.capacity(payload));
        steps.free(payload);
    }
    return moved;
}

static inline void *calloc_with(void *(*allocate)(size_t size), size_t count, size_t size) {
    if (size > 0 && count > SIZE_MAX / size)
        return NULL;
    void *payload = allocate(count * size);
    return payload ? memset(payload, 0, count * size) : NULL;
}

#endif
