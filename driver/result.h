/* What a session found: plain data, which reports only read. A figure that is not known is NAN. */
#ifndef DRIVER_RESULT_H
#define DRIVER_RESULT_H

#include "driver/space.h"
#include "driver/trial.h"

/* A place in the allocator's source. */
struct culprit {
    char *deed;            /* what happened there, as a sentence */
    char *source;          /* "mm.c:88", or NULL */
    char *function;        /* or NULL */
    char *text;            /* of that line, or NULL */
    struct strings called; /* its callers, innermost first: "mm_malloc (mm.c:140)" */
};

struct failure {
    enum failure_kind kind;
    const char *rule; /* the name of the rule that was broken, or NULL */
    const char *test; /* the name of the contract test that found it, or NULL */

    const struct trace *trace; /* NULL if it came before any */
    uint32_t op;               /* NO_OP if it came in none */
    char *message;

    /* Diagnosis fills these in, where it can. */
    struct culprit culprit;
    struct strings notes;
    struct strings repro; /* the ops of the shrunk trace */
    char *rerun, *debug;  /* commands */
    struct space space;
    const struct failure *same_as; /* another that stands for it, having the same cause */

    /* What diagnosis starts from. */
    struct settings settings;
    struct outcome outcome;
};

struct failures {
    struct failure **items;
    size_t count;
};

enum validity { UNFINISHED, VALID, INVALID };

struct trace_result {
    const struct trace *trace;
    enum validity validity;
    struct failure *failure;

    uint64_t peak_payload, heap_bytes;
    double util, util_limit;
    double secs, spread;
    double libc_secs, libc_spread; /* measured in turn with it */
    double p50, p999, worst;       /* latency, in nanoseconds */
    double cost;                   /* memory accesses per op */
    struct space space;
};

/* Over the valid traces, each counted as its weight says. */
struct totals {
    size_t valid_count, count; /* of traces */
    uint64_t ops;
    double util, util_limit; /* means */
    double secs, kops;       /* kops by the course's kind of mean */
    double over_libc;        /* speed; a geometric mean, unless the course's is harmonic */
    double spread;           /* of that ratio */
    double cost;             /* a geometric mean */
    double p50, p999, worst;
};

struct score {
    double util, thru, total;
    double credit; /* the share of them that failures leave */
};

/* The same allocator on variants of the traces. */
struct holdout {
    size_t count, failed;
    double util, score; /* util as if each variant had its source's limit */
    double tuned_loss;  /* of util: the part that luck with size classes does not explain */
    bool stands_out;
    struct failure *failure; /* the first */
    struct trace trace;      /* the variant that it is of */
};

struct run {
    struct subject *subject;
    bool valid;
    size_t errors;
    struct trace_result *traces; /* one for each of the suite's, then a zeroed one */
    struct failures failures;    /* those that belong to no trace of the suite */
    struct failures advice;      /* contract tests failed that its lab did not ask for */
    struct strings passed;       /* the names of the contract tests that it passed */
    struct strings notes;
    uint64_t alignment;
    struct totals totals;
    struct score score;
    struct holdout holdout;
};

struct suite {
    struct trace *traces; /* each with the weight that it has in the score */
    size_t count;
    bool shipped;   /* they are the lab's own */
    bool stands_in; /* for those of a course, which were not given */
};

struct results {
    struct settings *settings; /* a copy, whose deadline is put off by any wait for a turn */
    const struct suite *suite;
    struct run *runs; /* in the order asked for */
    size_t run_count;
    char *stopped; /* where time ran out, or NULL */
};

const char *failure_kind_name(enum failure_kind kind);
uint32_t failure_line(const struct failure *failure); /* in its trace, or 0 */
void culprit_free(struct culprit *culprit);
void failure_free(struct failure *failure);

/* Every failure of a run, those that are easiest to learn from first. Free only the list's `items`.
 */
struct failures run_failures(const struct run *run);

double kops_of(const struct trace_result *result);
void run_start(struct run *run, struct subject *subject, const struct suite *suite);
void run_free(struct run *run);
void results_free(struct results *results);

#endif
