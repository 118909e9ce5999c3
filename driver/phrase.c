#include "driver/phrase.h"

#include <inttypes.h>
#include <stdarg.h>

struct phrase phrase(const char *format, ...) {
    struct phrase made;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

static bool is_first_op_of_block(const struct trace *trace, uint32_t op) {
    for (uint32_t i = op; i-- > 0;)
        if (trace->ops[i].block == trace->ops[op].block)
            return false;
    return true;
}

struct phrase call_phrase(const struct subject *subject, const struct trace *trace, uint32_t op) {
    const char *mm = subject_has_heap(subject) ? "mm_" : "";
    if (op == NO_OP)
        return phrase("%sinit", mm);
    const struct op *call = &trace->ops[op];
    if (call->kind == OP_MALLOC)
        return phrase("%smalloc(%" PRIu64 ")", mm, call->size);
    if (call->kind == OP_CALLOC)
        return phrase("%scalloc(%u, %" PRIu64 ")", mm, call->count, call->size);
    struct phrase block = call->block == NO_BLOCK || is_first_op_of_block(trace, op)
                              ? phrase("NULL")
                              : phrase("block %" PRIu64, trace->ids[call->block]);
    if (call->kind == OP_FREE)
        return phrase("%sfree(%s)", mm, block.text);
    return phrase("%srealloc(%s, %" PRIu64 ")", mm, block.text, call->size);
}

struct phrase place_phrase(const struct subject *subject, int64_t offset) {
    return subject_has_heap(subject) ? phrase("heap offset %" PRId64, offset)
                                     : phrase("address 0x%" PRIx64, (uint64_t)offset);
}

struct phrase block_phrase(const struct subject *subject, const struct trace *trace,
                           struct extent block) {
    if (block.op == NO_OP || trace->ops[block.op].block == NO_BLOCK)
        return phrase("a live block");
    return phrase("block %" PRIu64 " (%" PRIu64 " byte%s at %s, allocated on line %" PRIu32 ")",
                  trace->ids[trace->ops[block.op].block], block.size, block.size == 1 ? "" : "s",
                  place_phrase(subject, block.offset).text, trace->lines[block.op]);
}
