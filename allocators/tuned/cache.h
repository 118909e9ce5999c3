/* Stacks of freed blocks and slots, linked through their payloads. To the arena and the slabs,
 * whatever is on a stack is still in use. */
#ifndef ALLOCATORS_TUNED_CACHE_H
#define ALLOCATORS_TUNED_CACHE_H

#include "allocators/tuned/common.h"

struct cached {
    struct cached *next;
};

/* A ready-made stack, and the bytes on it. */
struct chain {
    struct cached *first;
    size_t bytes;
};

HOT void cache_push(struct cached **stack, void *payload) {
    struct cached *entry = payload;
    entry->next = *stack;
    *stack = entry;
}

/* The stack must not be empty. */
HOT void *cache_pop(struct cached **stack) {
    struct cached *entry = *stack;
    *stack = entry->next;
    return entry;
}

/* Chains as many pieces of `size` bytes as fit in `room`: one at least. */
HOT struct chain chain_over(char *start, size_t room, size_t size) {
    char *piece = start;
    for (char *last = start + room - size; piece + size <= last; piece += size)
        ((struct cached *)piece)->next = (struct cached *)(piece + size);
    ((struct cached *)piece)->next = NULL;
    return (struct chain){(struct cached *)start, (size_t)(piece - start) + size};
}

#endif
