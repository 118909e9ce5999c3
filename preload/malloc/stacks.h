/* A thread's cache: a stack of freed blocks for each size class, used with no lock. It starts as
 * all zeros, which is a cache that is both empty and full, so the fast paths never ask whether
 * anything has been set up or torn down. The slow paths here decide how deep each stack may be. */
#ifndef PRELOAD_MALLOC_STACKS_H
#define PRELOAD_MALLOC_STACKS_H

#include "preload/malloc/block.h"
#include "preload/malloc/zones.h"

/* It holds limit - room blocks. */
struct stack {
    struct cached *top;
    uint32_t room, limit;
};

struct stacks {
    struct stack of[CLASSES + 1];  /* class 0 never has room */
    uint32_t spilled[CLASSES + 1]; /* the blocks that a stack has given up since it last ran dry */
    size_t granted;                /* the sum of the limits, in bytes */
    size_t credit;                 /* the bytes by which they may yet rise */
    uint32_t refusals;             /* of a higher limit, since the cache was last emptied */
    uint32_t trips;                /* to a zone, for tagged blocks */
    uint64_t window_start;         /* when their count last reached a round number */
    bool hurried;                  /* whether they come thick and fast */
    struct zone *zone;             /* where refills come from */
};

HOT void *stack_pop(struct stack *stack) {
    stack->room++;
    return cache_pop(&stack->top);
}

HOT void stack_push(struct stack *stack, void *payload) {
    stack->room--;
    cache_push(&stack->top, payload);
}

/* The class that a tagged block is cached in, or 0. It need not have the class's full size: a
 * program that asks for one size again and again gets just that. */
HOT size_t class_of_tagged(size_t capacity) {
    return capacity > MAX_SMALL && capacity <= MAX_CLASS_SIZE ? class_holding(capacity) : 0;
}

/* For an empty stack of slots, and for a stack of tagged blocks that is empty or has too small a
 * one on top. They return NULL if there is no memory. */
void *stacks_take_slot(struct stacks *stacks, size_t class);
void *stacks_take_block(struct stacks *stacks, size_t capacity);

/* Empties a full stack. It may still have no room. */
void stacks_spill(struct stacks *stacks, size_t class);

/* The first keeps the limits. The second leaves the cache as it started. */
void stacks_empty(struct stacks *stacks);
void stacks_reset(struct stacks *stacks);

#endif
