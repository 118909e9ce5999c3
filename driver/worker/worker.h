/* The parts of the worker, the process in which an allocator runs. See ../protocol.h.
 *
 * It takes no memory from malloc, which may be the allocator under test. */
#ifndef DRIVER_WORKER_WORKER_H
#define DRIVER_WORKER_WORKER_H

#include <stdbool.h>
#include <stddef.h>

#include "allocators/descriptor.h"
#include "driver/protocol.h"

#define EXPORTED __attribute__((visibility("default")))

/* What a replay lets others see. Any of them may be NULL. */
struct watcher {
    void (*before_call)(void);
    void (*access)(const char *address, size_t size, bool is_store);
    void (*copy)(void);                  /* a memcpy or memmove is about to run */
    void (*basic_block)(const void *pc); /* only in the blame build */
    void (*after_call)(const char *payload, uint64_t size);
    void (*finish)(void); /* the replay is over, by success or by failure */
};

extern struct worker {
    struct mailbox *mailbox;
    const struct job *job;
    const struct step *steps;
    struct allocator allocator;
    const char *module; /* where the allocator's code is loaded */
    const char *heap;   /* NULL for a library, which has no model heap */
    struct watcher watcher;
} worker;

static inline int64_t heap_offset(const void *address) {
    if (!address)
        return NO_OFFSET;
    return (int64_t)((uint64_t)(uintptr_t)address - (uint64_t)(uintptr_t)worker.heap);
}

/* main.c */
void *worker_table(uint64_t count, size_t size); /* zeroed, and only what is touched costs memory */

/* load.c */
void load_allocator(void);
uint32_t module_address(const void *pc); /* 0 if it is not in the allocator's module */

/* verdict.c. A failure ends the worker, with what the caller has put in the mailbox's verdict. */
void catch_failures(void);
_Noreturn void worker_fail(enum failure_kind kind);
_Noreturn void worker_fail_saying(enum failure_kind kind, const char *text);
void capture_stack(struct stack *stack);

/* check.c */
void check_trace(void);
void check_trace_again(void);
struct extent live_block_within(const char *address, uint64_t size); /* op NO_OP if none */

/* timed.c */
void time_trace(void);
void measure_latency(void);

/* fence.c: notices stores just outside the heap, and watches mem_sbrk. */
void fence_raise(void);
void fence_check(bool thoroughly);
void fence_lower(void);
bool fence_take_refusal(void); /* whether mem_sbrk has refused since this was last asked */

/* rules.c */
_Noreturn void break_rule(enum rule rule, const char *call);

extern const struct watcher COST_WATCHER, EVENT_WATCHER, STORE_WATCHER, BLAME_WATCHER,
    DEBUGGER_WATCHER;

#endif
