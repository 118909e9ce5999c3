/* How allocators are to be checked, measured and scored. */
#ifndef DRIVER_SETTINGS_H
#define DRIVER_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

struct course;

/* A zeroed struct checks at level 0, once, and holds each allocator to its own lab. */
struct settings {
    unsigned level;       /* of checking, as -d has it */
    uint64_t alignment;   /* 0 for what the allocator's own lab asks */
    uint64_t heap_limit;  /* 0 for the default */
    uint64_t max_globals; /* bytes of writable data outside the heap */
    double deadline;      /* by clock_now(), or 0 for none */

    bool twice;       /* check again after a second mm_init */
    bool contracts;   /* run the contract tests */
    const char *only; /* the one contract test to run, or NULL */
    bool timed;       /* measure speed */
    double seconds;   /* to spend on timing one allocator, over all traces */
    bool latency;     /* measure each op's time too */
    bool cost;        /* count memory accesses, and score speed by them */
    bool explain_all; /* account for the space of every trace, not only of a poor one */
    bool takes_turns; /* check every trace first, and time only when given the turn */
    bool for_student; /* commands are shown as its author would type them, in a handout */
    bool holdout;     /* run variants of each trace too */
    uint64_t holdout_seed;

    const struct course *course;
    const char *command; /* how to run mdriver again */
};

#endif
