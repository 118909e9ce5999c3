/* Made-up traces, each kind with one pattern of use. Only integers are involved, so a recipe gives
 * the same trace on every platform. */
#ifndef TRACE_GENERATE_H
#define TRACE_GENERATE_H

#include <stdint.h>

#include "trace/trace.h"

struct generator;

struct trace_kind {
    const char *name, *summary;
    uint32_t usual_live;
    void (*add_round)(struct generator *generator);
};

extern const struct trace_kind TRACE_KINDS[]; /* ended by a zeroed entry */

const struct trace_kind *trace_kind_named(const char *name); /* or NULL */

struct recipe {
    const struct trace_kind *kind;
    uint64_t seed;
    uint32_t ops;  /* from 1 to TRACE_OP_LIMIT */
    uint32_t live; /* the most blocks live at once; 0 for what is usual for the kind */
};

/* The trace has exactly `ops` ops. It frees every block, or all but one. */
void trace_generate(const struct recipe *recipe, struct trace *trace);

#endif
