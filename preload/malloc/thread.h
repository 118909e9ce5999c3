/* Each thread's cache: a stack of freed blocks for each size class, used with no lock. A thread
 * starts with all zeros, which is a cache that is both empty and full. So the fast paths never ask
 * whether anything has been set up, or torn down. */
#ifndef PRELOAD_MALLOC_THREAD_H
#define PRELOAD_MALLOC_THREAD_H

#include "allocators/tuned/cache.h"
#include "preload/malloc/block.h"

/* It holds limit - room blocks. */
struct stack {
    struct cached *top;
    uint32_t room, limit;
};

struct thread {
    struct stack stacks[CLASSES + 1];
    uint32_t spilled[CLASSES + 1]; /* the blocks that a stack has given up since it last ran dry */
    size_t granted;                /* the sum of the stacks' limits, in bytes */
    size_t credit;                 /* the bytes by which limits may yet rise */
    uint32_t refusals;             /* of a higher limit, since the cache was last emptied */
    uint32_t early_calls;
    enum { THREAD_NEW, THREAD_STARTING, THREAD_CACHING, THREAD_ENDED } stage;
    struct zone *zone;
    void *last_freed; /* other than by the fast path for slots */
};

extern INTERNAL PER_THREAD struct thread self;

HOT void *stack_pop(struct stack *stack) {
    stack->room++;
    return cache_pop(&stack->top);
}

HOT void stack_push(struct stack *stack, void *payload) {
    stack->room--;
    cache_push(&stack->top, payload);
}

/* The slow paths. Those that take return NULL if there is no memory. */

/* For a class whose stack is empty. */
void *thread_take_slot(size_t class);

/* For a request that no cached block fits. */
void *thread_take_block(size_t request, size_t alignment);

/* For a slot or tagged block whose stack is full. Class 0 is for those that are never cached. */
void thread_give(void *payload, size_t class);

/* Follows each slow path that may have taken memory, before that is touched. */
void thread_note_growth(void);

/* Gives the system all that this thread's cache and the shared parts can spare. */
void thread_trim(void);

/* The class that a tagged block is cached in, or 0. Its blocks need not have the class's full size:
 * a program that asks for one size again and again gets just that. */
HOT size_t class_of_tagged(size_t capacity) {
    return capacity > MAX_SMALL && capacity <= MAX_CLASS_SIZE ? class_holding(capacity) : 0;
}

#endif
