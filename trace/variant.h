/* Fresh variants of a trace, on which a general allocator does about as well as on the trace
 * itself, and one that is tuned to its very sizes or order does not. */
#ifndef TRACE_VARIANT_H
#define TRACE_VARIANT_H

#include <stdint.h>

#include "trace/trace.h"

enum { VARIANT_KINDS = 4 };

/* "shifted", "scaled", "reordered" or "mixed", for a kind below VARIANT_KINDS. */
const char *variant_name(unsigned kind);

/* Makes `out`, which is named "NAME (KIND)" and has the source's header and weight, and the ids
 * and lines that trace_write would give it. It takes linear time, and is the same on every
 * platform, wherever the source's file is kept.
 *
 * Op by op, it has the same kinds of call as the source. A size of 0 stays 0, equal sizes stay
 * equal, and the larger of two stays the larger, so a realloc that grew still grows. The peak is
 * from 1 to 1.5 times the source's. */
void trace_variant(const struct trace *trace, uint64_t seed, unsigned kind, struct trace *out);

/* Makes `out` likewise, with the same order and every size multiplied. The new peak must be within
 * TRACE_SIZE_LIMIT. */
void trace_magnified(const struct trace *trace, uint64_t factor, struct trace *out);

#endif
