/* A thread's life with the library: its first call, its end, and fork. The slow paths start here,
 * and go by the thread's cache if it may have one, or else straight to a zone. */
#ifndef PRELOAD_MALLOC_THREAD_H
#define PRELOAD_MALLOC_THREAD_H

#include "preload/malloc/stacks.h"

struct thread {
    struct stacks stacks;
    enum { THREAD_NEW, THREAD_STARTING, THREAD_CACHING, THREAD_ENDED } stage;
    uint32_t early_calls;
    void *last_freed; /* other than by the fast path for slots */
};

extern INTERNAL PER_THREAD struct thread self;

/* The empty statement stops gcc from working out the address anew for each field. */
HOT struct stack *my_stack(size_t class) {
    struct stack *stack = &self.stacks.of[class];
    __asm__("" : "+r"(stack));
    return stack;
}

/* For when the fast path has failed, or does not apply. `zeroed` asks for a cleared mapping.
 * Returns NULL if there is no memory. */
void *thread_take(size_t request, size_t alignment, bool zeroed);

/* For a slot or tagged block whose stack is full. */
void thread_give(void *payload, size_t class);

/* Follows each slow path that may have taken memory, before that is touched. */
void thread_note_growth(void);

/* Gives the system all that this thread's cache and the shared parts can spare. */
void thread_trim(void);

#endif
