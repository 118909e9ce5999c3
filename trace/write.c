/* A trace as text. */
#include <inttypes.h>
#include <string.h>

#include "base/files.h"
#include "base/number.h"
#include "trace/trace.h"

enum { OPS_AT_ONCE = 512 };

/* printf would take most of the time that a long trace needs. Each returns the end of its text. */
static char *put_number(char *out, uint64_t number) {
    *out++ = ' ';
    char *end = out + 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        end++;
    for (char *digit = end; digit > out; number /= 10)
        *--digit = (char)('0' + number % 10);
    return end;
}

static char *put_op(char *out, const struct op *op, uint64_t id) {
    if (op->block == NO_BLOCK)
        return stpcpy(out, "f -1");
    if (op->kind == OP_CALLOC)
        return out + snprintf(out, sizeof(struct op_text), "calloc %" PRIu64 " %ux%" PRIu64, id,
                              op->count, op->size);
    *out = (char)(op->kind == OP_MALLOC ? 'a' : op->kind == OP_FREE ? 'f' : 'r');
    out = put_number(out + 1, id);
    return op->kind == OP_FREE ? out : put_number(out, op->size);
}

struct op_text trace_op_text(const struct trace *trace, uint32_t index) {
    const struct op *op = &trace->ops[index];
    struct op_text out;
    *put_op(out.text, op, op->block == NO_BLOCK ? 0 : trace->ids[op->block]) = '\0';
    return out;
}

static void write_ops(const struct op *ops, size_t count, FILE *out) {
    char text[OPS_AT_ONCE * sizeof(struct op_text)], *end = text;
    for (size_t i = 0; i < count; i++) {
        end = put_op(end, &ops[i], ops[i].block);
        *end++ = '\n';
    }
    fwrite(text, 1, (size_t)(end - text), out);
}

void trace_write(const struct trace *trace, FILE *out) {
    /* The heap hint must be above 3 to mark the header as classic, and fit that lab's int. */
    uint64_t hint = min_u64(max_u64(trace_peak(trace, 1), 4), INT32_MAX);
    fprintf(out, "%" PRIu64 "\n%" PRIu32 "\n%" PRIu32 "\n1\n", hint, trace->block_count,
            trace->op_count);
    for (uint32_t i = 0; i < trace->op_count && !ferror(out); i += OPS_AT_ONCE)
        write_ops(&trace->ops[i], (size_t)min_u64(trace->op_count - i, OPS_AT_ONCE), out);
}

bool trace_save(const struct trace *trace, const char *path, struct error *error) {
    struct outfile out;
    if (!outfile_open(&out, path, error))
        return false;
    trace_write(trace, out.stream);
    return outfile_commit(&out, error);
}
