/* Finds a small trace that fails as a large one does. */
#ifndef TRACE_SHRINK_H
#define TRACE_SHRINK_H

#include "trace/trace.h"

enum { SHRUNK_OPS = 10 }; /* few enough to follow by hand; the search tries hard to get here */

struct shrink_test {
    /* 0 if the trace does not fail in the same way; else how many of its ops it took to. */
    uint32_t (*ops_to_fail)(void *context, const struct trace *trace);
    bool (*out_of_time)(void *context);
    void *context;
    uint64_t scale; /* if not 0, fractions of this are worth trying as sizes */
};

/* Returns false, and makes nothing, if the first `op_count` ops of the trace do not fail. The
 * result has no kind of call that the source lacks, and an op's line is its number. */
bool trace_shrink(const struct trace *trace, uint32_t op_count, const struct shrink_test *test,
                  struct trace *shrunk);

#endif
