#include <stdlib.h>

#include "base/memory.h"
#include "tests/check.h"
#include "trace/generate.h"
#include "trace/shrink.h"

/* A stand-in for a bug, and a count of tries in place of a clock. */
struct bug {
    uint64_t live_bytes; /* it strikes at a free while this much is live */
    unsigned tries;
};

static uint32_t strikes_after(void *context, const struct trace *trace) {
    struct bug *bug = context;
    uint64_t *sizes = xcalloc(trace->block_count, sizeof *sizes), live = 0;
    uint32_t taken = 0;
    bug->tries++;
    for (uint32_t i = 0; i < trace->op_count && !taken; i++) {
        const struct op *op = &trace->ops[i];
        CHECK(op->block < trace->block_count && (op->kind == OP_MALLOC) == (sizes[op->block] == 0));
        taken = op->kind == OP_FREE && live >= bug->live_bytes ? i + 1 : 0;
        live += op->size - sizes[op->block];
        sizes[op->block] = op->size;
    }
    free(sizes);
    return taken;
}

static bool tried_enough(void *context) {
    return ((const struct bug *)context)->tries > 5000;
}

TEST(every_kind_of_trace_shrinks_to_a_few_ops) {
    for (const struct trace_kind *kind = TRACE_KINDS; kind->name; kind++) {
        struct trace trace, shrunk;
        trace_generate(&(struct recipe){.kind = kind, .seed = 3, .ops = 2000}, &trace);
        struct bug bug = {.live_bytes = trace_peak(&trace, 1) / 2};
        struct shrink_test test = {strikes_after, tried_enough, &bug, 0};
        CHECKF(trace_shrink(&trace, trace.op_count, &test, &shrunk), "%s", kind->name);
        CHECKF(shrunk.op_count <= 4, "%s has %u ops", kind->name, shrunk.op_count);
        CHECK_EQ(strikes_after(&bug, &shrunk), shrunk.op_count);
        bug.live_bytes = UINT64_MAX;
        CHECK(!trace_shrink(&trace, trace.op_count, &test, &(struct trace){0}));
        trace_free(&shrunk);
        trace_free(&trace);
    }
}
