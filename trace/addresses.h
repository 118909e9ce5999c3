/* Builds a trace from calls that name blocks by address, as every log of a real program does.
 * A log may have missed calls, and the trace is valid all the same. */
#ifndef TRACE_ADDRESSES_H
#define TRACE_ADDRESSES_H

#include <stdint.h>

#include "base/map.h"
#include "trace/trace.h"

/* The calls that did not become ops just as they were. */
struct skipped {
    uint64_t unknown_frees;    /* of a block that was never seen: left out */
    uint64_t unknown_reallocs; /* of such a block: made a malloc */
    uint64_t missed_frees;     /* an address came back while still live: a free was put in */
    uint64_t failed;           /* returned NULL: left out */
    uint64_t over_limit;       /* came once the trace was full: left out */
};

/* Start one with `trace` and `op_limit` set, and the rest zeroed. */
struct addresses {
    struct trace *trace;
    uint32_t op_limit; /* at most TRACE_OP_LIMIT */
    struct skipped skipped;
    struct map live; /* from an address to its block, and that block's weight */
    uint64_t live_weight;
};

/* One call, in the terms of realloc: `old` is 0 for a malloc, and `result` and `size` are 0 for a
 * free. Returns false, and does nothing, if the live bytes could pass TRACE_SIZE_LIMIT. */
bool addresses_call(struct addresses *addresses, uint64_t old, uint64_t size, uint64_t result);

/* Frees all but the trace. */
void addresses_finish(struct addresses *addresses);

/* Tells the user of each count that is not zero. */
void skipped_say(const struct skipped *skipped);

#endif
