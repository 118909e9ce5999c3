/* All that the driver and a worker share.
 *
 * A worker is a process that runs one allocator on one trace. It maps the mailbox and the plan.
 * The driver sends a one-byte request on the channel, and the worker answers with a byte when it
 * has left the result in the mailbox. On a failure it fills in the verdict and exits instead.
 * Its stdout and stderr are a pipe that carries only what the allocator prints.
 *
 * A 32-bit worker serves a 64-bit driver, so every field has the same place in both. */
#ifndef DRIVER_PROTOCOL_H
#define DRIVER_PROTOCOL_H

#include <stdint.h>

#include "driver/event.h"

enum { FD_CHANNEL = 3, FD_MAILBOX, FD_PLAN, FD_EVENTS, FD_COUNT };

enum request {
    REQUEST_LOAD = 'o',
    REQUEST_CHECK = 'c',
    REQUEST_RECHECK = 'r', /* after a second mm_init */
    REQUEST_TIME = 't',
    REQUEST_LATENCY = 'l'
};

/* The plan is the trace with slots in place of blocks. A slot is used again once its block is
 * freed, which keeps the replay's own table in cache. Slot 0 always holds NULL. Step i is op i;
 * the steps after the last op free what the trace leaves live. */
enum step_kind { STEP_MALLOC, STEP_FREE, STEP_REALLOC, STEP_REALLOC_NULL, STEP_CALLOC };

struct step {
    uint64_t size;
    uint32_t slot;
    uint8_t kind;
    uint8_t may_fail;
    uint16_t count;
};

/* The first two have a model heap. The floor does nothing at all, so it is only timed. */
enum subject_kind { SUBJECT_FILE, SUBJECT_BUILTIN, SUBJECT_LIBC, SUBJECT_LIBRARY, SUBJECT_FLOOR };

enum watching {
    WATCH_NOTHING,
    WATCH_COST,
    WATCH_EVENTS,
    WATCH_STORES,
    WATCH_BLAME,
    WATCH_DEBUGGER
};

enum { MOST_GLOBALS = 64, MOST_FRAMES = 32, SHOWN_BYTES = 8 };

/* What the driver asks for. */
struct job {
    _Alignas(8) uint64_t heap_limit;
    uint64_t alignment;
    uint64_t peak;                /* the most bytes that the trace has live */
    uint64_t budget;              /* blame: the accesses after which a call has hung, or 0 */
    int64_t watch_old, watch_new; /* blame: heap bytes whose stores matter, or NO_OFFSET */
    uint32_t watch_op;            /* the op in which they do (NO_OP: any); where to pause */
    uint32_t op_count, step_count, slot_count;
    uint32_t second_op_count; /* how many ops to check again after a second mm_init */
    uint32_t subject_kind, watching, level;
    int32_t cpu;        /* to time on */
    uint32_t unguarded; /* make even the calls that the file's lab never asked for */
    uint32_t global_count;
    struct {
        uint32_t address, size;
    } globals[MOST_GLOBALS];
    char name[64]; /* of a built-in */
    char path[4096];
};

enum failure_kind {
    FAIL_NONE,
    FAIL_RESOURCES, /* the machine's fault */
    FAIL_COMPILE,
    FAIL_LOAD,
    FAIL_MISSING,
    FAIL_INIT,
    FAIL_OUT_OF_MEMORY,
    FAIL_BOUNDS,
    FAIL_ALIGNMENT,
    FAIL_OVERLAP,
    FAIL_PAYLOAD,
    FAIL_REALLOC,
    FAIL_CALLOC,
    FAIL_PAST_BREAK,
    FAIL_CHECKHEAP,
    FAIL_CRASH,
    FAIL_EXIT,
    FAIL_TIMEOUT,
    FAIL_RULE,
    FAIL_KINDS
};

enum rule { RULE_LIBC_MALLOC, RULE_SYSTEM_MEMORY, RULE_BREAK, RULE_PROCESSES, RULE_GLOBALS, RULES };

enum phase { PHASE_LOAD, PHASE_INIT, PHASE_OP, PHASE_CHECKHEAP, PHASE_END, PHASES };

enum pass { PASS_FIRST, PASS_SECOND, PASS_TIMED };

/* Where the worker is. It is always current, so it serves even when the worker is killed. */
struct progress {
    volatile uint32_t beat; /* counts up; odd while the allocator is running */
    volatile uint32_t op, phase, pass;
};

/* Addresses within the allocator's module, innermost first. */
struct stack {
    uint32_t depth;
    uint32_t pcs[MOST_FRAMES];
};

/* Some bytes of the heap, and the op that allocated or touched them. */
struct extent {
    _Alignas(8) int64_t offset;
    uint64_t size;
    uint32_t op;
};

struct verdict {
    struct extent block; /* what the call returned, or the bytes that were hit */
    struct extent other; /* the live block involved; for a realloc, the old place */
    uint64_t position;   /* the first wrong byte within the block; for a crash, the address */
    uint64_t count;      /* wrong bytes */
    uint32_t kind;
    int32_t detail; /* the signal, exit status or rule; for out of memory, if mem_sbrk refused */
    uint8_t expected[SHOWN_BYTES], found[SHOWN_BYTES];
    struct stack stack;
    char text[256];
};

/* An access by the allocator, seen if its stack has any depth. */
struct sighting {
    struct extent access;
    struct extent victim; /* the live block hit; its op is NO_OP outside the heap */
    struct stack stack;
};

struct evidence {
    struct sighting damage;     /* the first store into a live payload or outside the heap */
    struct sighting stray_read; /* the first load from a live payload */
    struct sighting unset_read; /* the last load of heap bytes that the allocator did not store */
    struct sighting watched;    /* the store that decided what watch_new holds */
    struct sighting last_copy;  /* the last memcpy or memmove of watch_op */
    uint32_t old_was_read;      /* whether watch_op loaded watch_old */
    struct stack trail;         /* the last basic blocks run, latest first */
    struct stack loop;          /* places in the function that did not end */
};

struct figures {
    _Alignas(8) uint64_t heap_bytes;
    uint64_t accesses;
    uint64_t stale_globals; /* a bit for each that differed after the second mm_init */
    double secs;
    double p50, p999, worst; /* latency, in nanoseconds */
};

struct mailbox {
    struct progress progress;
    struct job job;
    struct verdict verdict;
    struct evidence evidence;
    struct figures figures;
};

_Static_assert(sizeof(struct step) == 16 && sizeof(struct event) == 24, "as in a 32-bit worker");
_Static_assert(sizeof(struct mailbox) == 6512, "as in a 32-bit worker");

#endif
