/* Sizes change by whole steps of the alignment. Any other change would move padding and headers
 * across alignment boundaries, and swing a general allocator's utilization by a third on a trace
 * of small blocks. For the same reason, the smallest sizes stay as they are.
 *
 * Ops change places only within a run of mallocs or a run of frees, which keeps the peak. */
#include "trace/variant.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/rng.h"

enum {
    STEP = 16,
    MOST_STEPS = 3,       /* in a shift */
    SCALE_UNIT = 1024,    /* a scaled size grows by so many parts in this: */
    LEAST_SCALE = 205,    /* from a fifth */
    MOST_SCALE = 512,     /* to a half */
    FREE_WINDOW = 8,      /* so many frees in a row are shuffled together */
    MALLOC_SWAP_ODDS = 16 /* mallocs draw the trace's pattern, so only one in so many moves */
};

static const struct variant_kind {
    const char *name;
    bool shifts, scales, reorders;
} KINDS[VARIANT_KINDS] = {
    {"shifted", .shifts = true},
    {"scaled", .scales = true},
    {"reordered", .reorders = true},
    {"mixed", .shifts = true, .scales = true, .reorders = true},
};

const char *variant_name(unsigned kind) {
    return KINDS[kind].name;
}

static uint64_t grown(uint64_t size, uint64_t shift, uint64_t scale) {
    uint64_t share = size / SCALE_UNIT * scale + size % SCALE_UNIT * scale / SCALE_UNIT;
    return size + min_u64(shift + share, size / 2) / STEP * STEP;
}

static void change_sizes(struct trace *trace, const struct variant_kind *kind, struct rng *rng) {
    uint64_t shift = kind->shifts ? STEP * rng_between(rng, 1, MOST_STEPS) : 0;
    uint64_t scale = kind->scales ? rng_between(rng, LEAST_SCALE, MOST_SCALE) : 0;
    for (uint32_t i = 0; i < trace->op_count; i++)
        trace->ops[i].size = grown(trace->ops[i].size, shift, scale);
}

static void swap(struct op *a, struct op *b) {
    struct op was_a = *a;
    *a = *b;
    *b = was_a;
}

static void reorder(struct trace *trace, struct rng *rng) {
    struct op *ops = trace->ops;
    for (uint32_t i = 1, run_start = 0; i < trace->op_count; i++) {
        if (ops[i].kind != ops[run_start].kind)
            run_start = i;
        else if (ops[i].kind == OP_FREE)
            swap(&ops[i], &ops[i - rng_below(rng, (i - run_start) % FREE_WINDOW + 1)]);
        else if (ops[i].kind == OP_MALLOC && rng_below(rng, MALLOC_SWAP_ODDS) == 0)
            swap(&ops[i], &ops[i - 1]);
    }
}

/* Numbers the blocks in their new order of birth. */
static void renumber(struct trace *trace, uint32_t block_count) {
    uint32_t *numbers = xcalloc(block_count, sizeof *numbers); /* each plus 1 */
    for (struct op *op = trace->ops; op != trace->ops + trace->op_count; op++) {
        if (op->block == NO_BLOCK)
            continue;
        if (!numbers[op->block])
            numbers[op->block] = trace_add_block(trace, trace->block_count) + 1;
        op->block = numbers[op->block] - 1;
    }
    free(numbers);
}

static void copy_ops(const struct trace *trace, const char *kind, struct trace *out) {
    *out = (struct trace){
        .name = xformat("%s (%s)", trace->name ? trace->name : "trace", kind),
        .header = trace->header,
        .weight = trace->weight,
    };
    for (uint32_t i = 0; i < trace->op_count; i++)
        trace_append(out, trace->ops[i]);
}

void trace_magnified(const struct trace *trace, uint64_t factor, struct trace *out) {
    copy_ops(trace, "magnified", out);
    if (trace->op_count == 0)
        return;
    for (uint32_t i = 0; i < out->op_count; i++)
        out->ops[i].size *= factor;
    renumber(out, trace->block_count);
}

void trace_variant(const struct trace *trace, uint64_t seed, unsigned kind, struct trace *out) {
    copy_ops(trace, variant_name(kind), out);
    if (trace->op_count == 0)
        return;
    uint64_t peak = trace_peak(trace, 1);
    struct rng rng = {mix64(mix64(mix64(seed) + kind) + peak) + trace->op_count};
    if (peak <= TRACE_SIZE_LIMIT / 2)
        change_sizes(out, &KINDS[kind], &rng);
    if (KINDS[kind].reorders)
        reorder(out, &rng);
    renumber(out, trace->block_count);
}
