#include "trace/trace.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/number.h"

enum { HEADER_LINES = 4 };

uint32_t trace_add_block(struct trace *trace, uint64_t id) {
    PUSH(trace->ids, trace->block_count, id);
    return trace->block_count - 1;
}

void trace_add_op(struct trace *trace, struct op op, uint32_t line) {
    trace->lines = xgrow(trace->lines, trace->op_count, sizeof *trace->lines);
    trace->lines[trace->op_count] = line;
    PUSH(trace->ops, trace->op_count, op);
}

void trace_append(struct trace *trace, struct op op) {
    trace_add_op(trace, op, HEADER_LINES + trace->op_count + 1);
}

uint32_t trace_add_malloc(struct trace *trace, uint64_t size) {
    uint32_t block = trace_add_block(trace, trace->block_count);
    trace_append(trace, (struct op){.kind = OP_MALLOC, .block = block, .size = size});
    return block;
}

void trace_add_realloc(struct trace *trace, uint32_t block, uint64_t size) {
    trace_append(trace, (struct op){.kind = OP_REALLOC, .block = block, .size = size});
}

void trace_add_free(struct trace *trace, uint32_t block) {
    trace_append(trace, (struct op){.kind = OP_FREE, .block = block});
}

void trace_free(struct trace *trace) {
    free(trace->name);
    free(trace->ops);
    free(trace->lines);
    free(trace->ids);
    free(trace->note);
    *trace = (struct trace){0};
}

uint64_t trace_peak(const struct trace *trace, uint64_t alignment) {
    uint64_t *sizes = xcalloc(trace->block_count, sizeof *sizes);
    uint64_t live = 0, peak = 0;
    for (uint32_t i = 0; i < trace->op_count; i++) {
        const struct op *op = &trace->ops[i];
        if (op->block == NO_BLOCK)
            continue;
        live -= sizes[op->block];
        live += sizes[op->block] = round_up_u64(op->size, alignment);
        peak = max_u64(peak, live);
    }
    free(sizes);
    return peak;
}

double trace_util_limit(const struct trace *trace, uint64_t alignment) {
    uint64_t rounded = trace_peak(trace, alignment);
    return rounded ? (double)trace_peak(trace, 1) / (double)rounded : 0;
}
