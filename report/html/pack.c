#include "report/html/pack.h"

#include <stdlib.h>

#include "base/number.h"

enum { LONGEST_NUMBER = 13 };

void pack_number(struct packed *packed, uint64_t number) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (packed->length + LONGEST_NUMBER >= packed->room) {
        packed->room = 2 * packed->room + 256;
        packed->text = xresize(packed->text, packed->room, 1);
    }
    for (; number >= 32; number /= 32)
        packed->text[packed->length++] = DIGITS[32 + number % 32];
    packed->text[packed->length++] = DIGITS[number];
    packed->text[packed->length] = '\0';
}

uint64_t fold_sign(int64_t number) {
    return number < 0 ? 2 * ~(uint64_t)number + 1 : 2 * (uint64_t)number;
}

/* ---- Ops ---- */

struct op_context {
    uint32_t unused, latest, line;
    uint64_t next_id;
};

static uint64_t block_code(const struct op_context *context, const struct op *op) {
    bool allocates = op->kind == OP_MALLOC || op->kind == OP_CALLOC;
    int64_t step = (int64_t)op->block - (allocates ? context->unused : context->latest);
    return op->block == NO_BLOCK ? 0 : 1 + fold_sign(step);
}

static void pack_op(struct packed *packed, struct op_context *context, const struct trace *trace,
                    uint32_t index) {
    const struct op *op = &trace->ops[index];
    bool has_block = op->block != NO_BLOCK, is_new = has_block && op->block >= context->unused;
    uint64_t id = has_block ? trace->ids[op->block] : 0;
    bool irregular = trace->lines[index] != context->line + 1 || (is_new && id != context->next_id);
    pack_number(packed, op->kind + 4u * irregular + 8 * block_code(context, op));
    if (op->kind != OP_FREE)
        pack_number(packed, bytes_asked(op));
    if (irregular) {
        pack_number(packed, fold_sign((int64_t)trace->lines[index] - context->line));
        pack_number(packed, is_new ? id : 0);
    }
    context->line = trace->lines[index];
    context->latest = has_block ? op->block : context->latest;
    context->unused = is_new ? op->block + 1 : context->unused;
    context->next_id = is_new ? id + 1 : context->next_id;
}

struct packed pack_ops(const struct trace *trace) {
    struct packed packed = {0};
    struct op_context context = {0};
    for (uint32_t i = 0; i < trace->op_count; i++)
        pack_op(&packed, &context, trace, i);
    return packed;
}

/* ---- Places ---- */

/* The greatest power of two, up to 16, that divides every offset. */
static int64_t unit_of(const struct recording *recording) {
    int64_t bits = 16;
    for (uint32_t i = 0; i < recording->done; i++)
        bits |= recording->offsets[i] == NO_OFFSET ? 0 : recording->offsets[i];
    return bits & -bits;
}

static uint64_t place_code(int64_t place, int64_t end, int64_t given_back) {
    return 1 + min_u64(2 * fold_sign(place - end), 2 * fold_sign(place - given_back) + 1);
}

struct packed pack_places(const struct recording *recording) {
    struct packed packed = {0};
    int64_t *places = xcalloc(recording->trace->block_count, sizeof *places);
    int64_t unit = unit_of(recording), end = 0, given_back = 0;
    pack_number(&packed, (uint64_t)unit);
    for (uint32_t i = 0; i < recording->done; i++) {
        const struct op *op = &recording->trace->ops[i];
        int64_t offset = recording->offsets[i];
        if (op->block != NO_BLOCK && (op->kind == OP_FREE || op->kind == OP_REALLOC))
            given_back = places[op->block];
        if (op->kind == OP_FREE)
            continue;
        pack_number(&packed, offset == NO_OFFSET ? 0 : place_code(offset / unit, end, given_back));
        if (offset != NO_OFFSET) {
            places[op->block] = offset / unit;
            end = (offset + (int64_t)bytes_asked(op)) / unit;
        }
    }
    free(places);
    return packed;
}

/* ---- Growths ---- */

struct packed pack_growths(const struct recording *recording) {
    struct packed packed = {0};
    struct span last = {0};
    for (size_t i = 0; i < recording->growth_count; i++) {
        struct span growth = recording->growths[i];
        bool apart = growth.offset != last.offset + last.size;
        pack_number(&packed, 2 * (uint64_t)(growth.born - last.born) + apart);
        pack_number(&packed, growth.size);
        if (apart)
            pack_number(&packed, growth.offset);
        last = growth;
    }
    return packed;
}
