/* A trace as text. */
#include <inttypes.h>

#include "base/files.h"
#include "base/number.h"
#include "trace/trace.h"

static struct op_text text_of(const struct op *op, uint64_t id) {
    struct op_text out;
    if (op->block == NO_BLOCK)
        snprintf(out.text, sizeof out.text, "f -1");
    else if (op->kind == OP_FREE)
        snprintf(out.text, sizeof out.text, "f %" PRIu64, id);
    else if (op->kind == OP_CALLOC)
        snprintf(out.text, sizeof out.text, "calloc %" PRIu64 " %ux%" PRIu64, id, op->count,
                 op->size);
    else
        snprintf(out.text, sizeof out.text, "%c %" PRIu64 " %" PRIu64,
                 op->kind == OP_MALLOC ? 'a' : 'r', id, op->size);
    return out;
}

struct op_text trace_op_text(const struct trace *trace, uint32_t index) {
    const struct op *op = &trace->ops[index];
    return text_of(op, op->block == NO_BLOCK ? 0 : trace->ids[op->block]);
}

void trace_write(const struct trace *trace, FILE *out) {
    /* The heap hint must be above 3 to mark the header as classic, and fit that lab's int. */
    uint64_t hint = min_u64(max_u64(trace_peak(trace, 1), 4), INT32_MAX);
    fprintf(out, "%" PRIu64 "\n%" PRIu32 "\n%" PRIu32 "\n1\n", hint, trace->block_count,
            trace->op_count);
    for (uint32_t i = 0; i < trace->op_count && !ferror(out); i++) {
        fputs(text_of(&trace->ops[i], trace->ops[i].block).text, out);
        putc('\n', out);
    }
}

bool trace_save(const struct trace *trace, const char *path, struct error *error) {
    struct outfile out;
    if (!outfile_open(&out, path, error))
        return false;
    trace_write(trace, out.stream);
    return outfile_commit(&out, error);
}
