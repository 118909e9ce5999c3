/* What a trace asks of an allocator: its sizes, lifetimes and peak. */
#ifndef TRACE_PROFILE_H
#define TRACE_PROFILE_H

#include <stddef.h>
#include <stdint.h>

#include "trace/trace.h"

enum { HISTOGRAM_ROWS = 63, COMMON_SIZES = 5 };

/* Row i counts the values up to 2^i that no earlier row does. */
struct histogram {
    uint64_t rows[HISTOGRAM_ROWS];
};

struct tally {
    uint64_t value, count;
};

/* Each percentile is a value that occurred. All are 0 when none did. */
struct distribution {
    uint64_t count, distinct, least, median, p90, p99, most;
    struct histogram histogram;
    struct tally common[COMMON_SIZES]; /* the commonest first; unused ones have a count of 0 */
};

struct profile {
    uint64_t mallocs, reallocs, frees;
    uint64_t grown, shrunk; /* of the reallocs */
    uint64_t peak_bytes, peak_blocks;
    uint32_t peak_line; /* where peak_bytes is first reached */
    uint64_t unfreed_bytes, unfreed_blocks;
    struct distribution sizes;     /* of each malloc and realloc */
    struct distribution lifetimes; /* of each block that is freed, in ops from its birth */
};

void trace_profile(const struct trace *trace, struct profile *profile);

#endif
