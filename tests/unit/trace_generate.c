/* Generated traces, and profiles of them. */
#include <stdlib.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/rng.h"
#include "tests/check.h"
#include "trace/generate.h"
#include "trace/profile.h"

/* The classic lab asks for no size of 0, and passes no NULL. */
static void check_plain(const struct trace *trace) {
    bool *live = xcalloc(trace->block_count, sizeof *live);
    uint32_t born = 0;
    for (uint32_t i = 0; i < trace->op_count; i++) {
        const struct op *op = &trace->ops[i];
        CHECK(op->block < trace->block_count);
        CHECK(op->kind == OP_MALLOC ? op->block == born++ : live[op->block]);
        CHECK((op->size == 0) == (op->kind == OP_FREE));
        live[op->block] = op->kind != OP_FREE;
    }
    free(live);
}

static void check_recipe(const struct recipe *recipe) {
    struct trace trace;
    struct profile profile;
    trace_generate(recipe, &trace);
    CHECK_EQ(trace.op_count, recipe->ops);
    check_plain(&trace);
    trace_profile(&trace, &profile);
    CHECK(profile.unfreed_blocks <= 1);
    CHECK(!recipe->live || profile.peak_blocks <= recipe->live);
    CHECK_EQ(profile.peak_bytes, trace_peak(&trace, 1));
    trace_free(&trace);
}

TEST(every_recipe_gives_a_plain_trace_of_the_length_asked_for) {
    struct rng rng = {1};
    for (const struct trace_kind *kind = TRACE_KINDS; kind->name; kind++)
        for (uint32_t round = 1; round <= 120; round++) {
            uint32_t ops = round <= 40 ? round : (uint32_t)rng_between(&rng, 41, 3000);
            uint32_t live = round % 3 ? (uint32_t)rng_below(&rng, ops / 2 + 1) : round % 4;
            check_recipe(&(struct recipe){kind, round, ops, live});
        }
}

static void check_against_sorting(const struct distribution *actual, uint64_t *values,
                                  size_t count) {
    qsort(values, count, sizeof *values, compare_u64);
    CHECK_EQ(actual->count, count);
    CHECK_EQ(actual->least, values[0]);
    CHECK_EQ(actual->median, values[(count - 1) / 2]);
    CHECK_EQ(actual->p90, values[(count * 90 - 1) / 100]);
    CHECK_EQ(actual->p99, values[(count * 99 - 1) / 100]);
    CHECK_EQ(actual->most, values[count - 1]);
    size_t distinct = 0, longest = 0, to_64 = 0;
    for (size_t i = 0, run = 0; i < count; i++) {
        run = i > 0 && values[i] == values[i - 1] ? run + 1 : 1;
        distinct += run == 1;
        longest = run > longest ? run : longest;
        to_64 += values[i] > 32 && values[i] <= 64;
    }
    CHECK_EQ(actual->distinct, distinct);
    CHECK_EQ(actual->common[0].count, longest);
    CHECK_EQ(actual->histogram.rows[6], to_64);
}

TEST(a_profile_agrees_with_sorting_every_value) {
    enum { OPS = 2000 };
    for (const struct trace_kind *kind = TRACE_KINDS; kind->name; kind++) {
        struct trace trace;
        struct profile profile;
        trace_generate(&(struct recipe){kind, 5, .ops = OPS}, &trace);
        trace_profile(&trace, &profile);
        uint64_t sizes[OPS], lifetimes[OPS], births[OPS] = {0};
        size_t size_count = 0, lifetime_count = 0;
        for (uint32_t i = 0; i < OPS; i++) {
            const struct op *op = &trace.ops[i];
            if (op->kind == OP_MALLOC)
                births[op->block] = i;
            if (op->kind == OP_FREE)
                lifetimes[lifetime_count++] = i - births[op->block];
            else
                sizes[size_count++] = op->size;
        }
        check_against_sorting(&profile.sizes, sizes, size_count);
        check_against_sorting(&profile.lifetimes, lifetimes, lifetime_count);
        trace_free(&trace);
    }
}
