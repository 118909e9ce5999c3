/* Zeller and Hildebrandt's delta debugging, over blocks and over ops. Some failures need the heap
 * filled to a certain point, so runs of blocks are also merged into one; and if the trace is still
 * long, short ones are made at random from its sizes. */
#include "trace/shrink.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/rng.h"

/* As an op's kind in a draft. */
enum { DROPPED = OP_CALLOC + 1, REALLOC_NULL };

struct shrinker {
    const struct shrink_test *test;
    struct trace best;
    struct op *draft; /* an edited copy of its ops */
    uint32_t draft_count, draft_blocks;
    struct rng rng;
};

static bool out_of_time(const struct shrinker *shrinker) {
    return shrinker->test->out_of_time(shrinker->test->context);
}

/* ---- Drafts ---- */

static void start_draft(struct shrinker *shrinker, const struct trace *from, uint32_t count) {
    uint32_t born = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct op *op = &shrinker->draft[i];
        *op = from->ops[i];
        if (op->block == born && ++born && op->kind == OP_REALLOC)
            op->kind = REALLOC_NULL;
    }
    shrinker->draft_count = count;
    shrinker->draft_blocks = born;
}

/* A block that has lost its birth is born at its first realloc, as a malloc. */
static struct trace trace_of_draft(const struct shrinker *shrinker) {
    struct trace trace = {.name = xstrdup("shrunk")};
    uint32_t *numbers = xcalloc(shrinker->draft_blocks, sizeof *numbers); /* from 1, once born */
    for (uint32_t i = 0; i < shrinker->draft_count; i++) {
        struct op op = shrinker->draft[i];
        bool unborn = op.block != NO_BLOCK && !numbers[op.block];
        if (op.kind == DROPPED || (unborn && op.size == 0 && op.kind != OP_MALLOC))
            continue;
        if (unborn) {
            numbers[op.block] = trace_add_block(&trace, trace.block_count) + 1;
            op.kind = op.kind == OP_REALLOC ? OP_MALLOC : op.kind;
        }
        op.kind = op.kind == REALLOC_NULL ? OP_REALLOC : op.kind;
        op.block = op.block == NO_BLOCK ? NO_BLOCK : numbers[op.block] - 1;
        trace_add_op(&trace, op, trace.op_count + 1);
    }
    free(numbers);
    return trace;
}

static void cut_short(struct trace *trace, uint32_t op_count) {
    trace->op_count = op_count;
    trace->block_count = 0;
    for (uint32_t i = 0; i < op_count; i++)
        trace->block_count += trace->ops[i].block == trace->block_count;
}

/* Keeps the draft if it still fails. */
static bool try_draft(struct shrinker *shrinker) {
    struct trace trace = trace_of_draft(shrinker);
    const struct shrink_test *test = shrinker->test;
    uint32_t taken = trace.op_count ? test->ops_to_fail(test->context, &trace) : 0;
    if (taken > 0) {
        cut_short(&trace, taken);
        trace_free(&shrinker->best);
        shrinker->best = trace;
    } else {
        trace_free(&trace);
    }
    return taken > 0;
}

/* ---- Edits of the blocks or ops from `first` to before `end`. False if there is none to make.
 * ---- */

typedef bool edit(struct shrinker *shrinker, uint32_t first, uint32_t end);

static bool drop_ops(struct shrinker *shrinker, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++)
        shrinker->draft[i].kind = DROPPED;
    return true;
}

static bool drop_blocks(struct shrinker *shrinker, uint32_t first, uint32_t end) {
    for (uint32_t i = 0; i < shrinker->draft_count; i++)
        if (shrinker->draft[i].block >= first && shrinker->draft[i].block < end)
            shrinker->draft[i].kind = DROPPED;
    return true;
}

/* The first block takes the room of all, which each had with a header of `tag` bytes. */
static bool merge_blocks(struct shrinker *shrinker, uint32_t first, uint32_t end, uint64_t tag) {
    struct op *kept = NULL;
    for (uint32_t i = 0, born = 0; i < shrinker->draft_count; i++) {
        struct op *op = &shrinker->draft[i];
        if (op->block != born || born++ < first || op->block >= end)
            continue;
        if (op->may_fail || op->kind == OP_CALLOC)
            return false;
        if (kept)
            kept->size += round_up_u64(op->size + tag, tag < 16 ? 8 : 16);
        kept = kept ? kept : op;
    }
    return end - first > 1 && drop_blocks(shrinker, first + 1, end);
}

static bool merge_with_small_tags(struct shrinker *shrinker, uint32_t first, uint32_t end) {
    return merge_blocks(shrinker, first, end, 8);
}

static bool merge_with_large_tags(struct shrinker *shrinker, uint32_t first, uint32_t end) {
    return merge_blocks(shrinker, first, end, 16);
}

/* ---- Searches ---- */

static uint32_t units(const struct shrinker *shrinker, edit *change) {
    return change == drop_ops ? shrinker->best.op_count : shrinker->best.block_count;
}

static void sweep(struct shrinker *shrinker, edit *change, uint32_t width) {
    for (uint32_t first = 0; first < units(shrinker, change) && !out_of_time(shrinker);) {
        uint32_t end = (uint32_t)min_u64((uint64_t)first + width, units(shrinker, change));
        start_draft(shrinker, &shrinker->best, shrinker->best.op_count);
        if (!change(shrinker, first, end) || !try_draft(shrinker))
            first = end;
    }
}

static void reduce(struct shrinker *shrinker) {
    static edit *const EDITS[] = {drop_blocks, merge_with_small_tags, merge_with_large_tags,
                                  drop_ops};
    for (uint32_t before = UINT32_MAX; shrinker->best.op_count < before;) {
        before = shrinker->best.op_count;
        for (uint32_t width = before; width > 0; width = width > 2 ? (width + 1) / 2 : width - 1)
            for (size_t i = 0; i < COUNT_OF(EDITS); i++)
                if (width <= units(shrinker, EDITS[i]))
                    sweep(shrinker, EDITS[i], width);
    }
}

static uint64_t random_size(struct shrinker *shrinker) {
    struct rng *rng = &shrinker->rng;
    uint64_t seen = shrinker->best.ops[rng_below(rng, shrinker->best.op_count)].size;
    uint64_t way = rng_below(rng, 4), power = (uint64_t)64 << rng_below(rng, 11);
    if (shrinker->test->scale > 0 && way < 3)
        return shrinker->test->scale / 16 * rng_between(rng, 1, 9) + 1;
    if (way == 0) /* just short of a power of two, which fills a heap that grows by them */
        return power - 8 * rng_below(rng, 8);
    return seen > 0 && way < 3 ? seen : 8 * rng_between(rng, 1, 32);
}

static void draft_at_random(struct shrinker *shrinker, bool with_realloc) {
    uint32_t live[SHRUNK_OPS], live_count = 0;
    shrinker->draft_blocks = 0;
    for (shrinker->draft_count = 0; shrinker->draft_count < SHRUNK_OPS;) {
        struct op *op = &shrinker->draft[shrinker->draft_count++];
        uint64_t way = live_count ? rng_below(&shrinker->rng, with_realloc ? 7 : 5) : 0;
        uint32_t *chosen =
            way < 3 ? &live[live_count++] : &live[rng_below(&shrinker->rng, live_count)];
        if (way < 3)
            *chosen = shrinker->draft_blocks++;
        *op = (struct op){.kind = way < 3 ? OP_MALLOC : OP_REALLOC,
                          .block = *chosen,
                          .size = random_size(shrinker)};
        if (way == 3 || way == 4) {
            *op = (struct op){.kind = OP_FREE, .block = *chosen};
            *chosen = live[--live_count];
        }
    }
}

/* One block fewer, and one size changed to make up for it. */
static void draft_nearby(struct shrinker *shrinker) {
    uint32_t block = (uint32_t)rng_below(&shrinker->rng, shrinker->best.block_count + 1);
    start_draft(shrinker, &shrinker->best, shrinker->best.op_count);
    struct op *op = &shrinker->draft[rng_below(&shrinker->rng, shrinker->draft_count)];
    if (op->size > 0 && !op->may_fail)
        op->size = block % 2 * op->size + random_size(shrinker);
    drop_blocks(shrinker, block, block + 1);
}

static void search_at_random(struct shrinker *shrinker) {
    bool with_realloc = false;
    for (uint32_t i = 0; i < shrinker->best.op_count; i++)
        with_realloc |= shrinker->best.ops[i].kind == OP_REALLOC;
    for (unsigned turn = 0; shrinker->best.op_count > SHRUNK_OPS && !out_of_time(shrinker);
         turn++) {
        if (turn % 2 && shrinker->best.op_count < 10 * SHRUNK_OPS)
            draft_nearby(shrinker);
        else
            draft_at_random(shrinker, with_realloc);
        if (try_draft(shrinker))
            reduce(shrinker);
    }
}

/* Small sizes are easier to work through by hand. */
static void simplify_sizes(struct shrinker *shrinker) {
    static const uint64_t SIZES[] = {24, 100, 1000, 10000};
    for (uint32_t i = 0; i < shrinker->best.op_count && i < 2 * SHRUNK_OPS; i++) {
        for (size_t k = 0; k < COUNT_OF(SIZES) && i < shrinker->best.op_count; k++) {
            const struct op *op = &shrinker->best.ops[i];
            if (op->size <= SIZES[k] || op->may_fail || out_of_time(shrinker))
                break;
            start_draft(shrinker, &shrinker->best, shrinker->best.op_count);
            shrinker->draft[i].size = SIZES[k];
            try_draft(shrinker);
        }
    }
}

/* Reducing a long trace can use up all the time, so luck gets a few tries first. */
static void try_luck(struct shrinker *shrinker) {
    for (int turn = 0; turn < 100 && shrinker->best.op_count > 1000 && !out_of_time(shrinker);
         turn++) {
        draft_at_random(shrinker, false);
        try_draft(shrinker);
    }
}

bool trace_shrink(const struct trace *trace, uint32_t op_count, const struct shrink_test *test,
                  struct trace *shrunk) {
    struct shrinker shrinker = {.test = test,
                                .draft = xcalloc((size_t)op_count + SHRUNK_OPS, sizeof(struct op))};
    start_draft(&shrinker, trace, op_count);
    bool fails = try_draft(&shrinker);
    if (fails) {
        try_luck(&shrinker);
        reduce(&shrinker);
        search_at_random(&shrinker);
        simplify_sizes(&shrinker);
        reduce(&shrinker);
        *shrunk = shrinker.best;
    }
    free(shrinker.draft);
    return fails;
}
