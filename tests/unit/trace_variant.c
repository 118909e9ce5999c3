#include <stdlib.h>

#include "base/memory.h"
#include "base/rng.h"
#include "tests/check.h"
#include "trace/generate.h"
#include "trace/variant.h"

enum { SHIFTED, SCALED, REORDERED, MIXED };

static struct trace generated(const char *kind, uint64_t seed) {
    struct trace trace;
    trace_generate(&(struct recipe){trace_kind_named(kind), seed, .ops = 2000}, &trace);
    return trace;
}

static struct trace parsed(const char *text) {
    struct lines lines;
    struct trace trace;
    struct error error;
    lines_from_memory(&lines, text, strlen(text), "odd.rep");
    CHECKF(trace_read_lines(&lines, &trace, &error), "%s", error.text);
    lines_close(&lines);
    return trace;
}

static uint64_t hash_of_variant(const struct trace *trace, uint64_t seed, unsigned kind) {
    struct trace variant;
    trace_variant(trace, seed, kind, &variant);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < variant.op_count; i++)
        hash = mix64(mix64(hash + variant.ops[i].size) + variant.ops[i].block);
    trace_free(&variant);
    return hash;
}

/* The reader refuses what is not a valid trace, and numbers blocks in order of birth. */
static void check_reads_back(const struct trace *variant) {
    char *text;
    size_t length;
    FILE *out = xmemstream(&text, &length);
    trace_write(variant, out);
    fclose(out);
    struct trace again = parsed(text);
    CHECK_EQ(again.block_count, variant->block_count);
    for (uint32_t i = 0; i < variant->op_count; i++) {
        CHECK_EQ(again.ops[i].block, variant->ops[i].block);
        CHECK_EQ(again.lines[i], variant->lines[i]);
        CHECK_TEXT(trace_op_text(&again, i).text, trace_op_text(variant, i).text);
    }
    trace_free(&again);
    free(text);
}

/* Counts the sorts of call: by kind, by NULL or not, by 0 or not, and by growing or shrinking. */
enum { SORTS = 4 * 2 * 2 * 3 };

static void count_sorts(const struct trace *trace, uint32_t counts[SORTS]) {
    uint64_t *sizes = xcalloc(trace->block_count + 1, sizeof *sizes);
    for (uint32_t i = 0; i < trace->op_count; i++) {
        const struct op *op = &trace->ops[i];
        uint64_t *old = &sizes[op->block == NO_BLOCK ? trace->block_count : op->block];
        int change = (op->size >= *old) + (op->size > *old);
        counts[((op->kind * 2 + (*old == 0)) * 2 + (op->size == 0)) * 3 + change]++;
        *old = op->size;
    }
    free(sizes);
}

static void check_variant(const struct trace *trace, uint64_t seed, unsigned kind) {
    struct trace variant;
    trace_variant(trace, seed, kind, &variant);
    CHECK_EQ(variant.op_count, trace->op_count);
    CHECK_EQ(variant.weight, trace->weight);
    check_reads_back(&variant);
    uint32_t sorts[SORTS] = {0}, variant_sorts[SORTS] = {0};
    count_sorts(trace, sorts);
    count_sorts(&variant, variant_sorts);
    CHECK(memcmp(sorts, variant_sorts, sizeof sorts) == 0);
    uint64_t peak = trace_peak(trace, 1), variant_peak = trace_peak(&variant, 1);
    CHECK(variant_peak >= peak && variant_peak <= peak + peak / 2);
    CHECK(kind != REORDERED || variant_peak == peak);
    trace_free(&variant);
}

TEST(variants_are_valid_and_ask_for_nothing_new) {
    for (const struct trace_kind *source = TRACE_KINDS; source->name; source++)
        for (unsigned round = 0; round < 3 * VARIANT_KINDS; round++) {
            struct trace trace = generated(source->name, round);
            check_variant(&trace, round, round % VARIANT_KINDS);
            trace_free(&trace);
        }
}

TEST(variants_of_odd_traces_are_valid) {
    const char *const texts[] = {
        "a 0 1\n",
        "a 9 0\na 4 70\nr 7 90\nr 4 0\nf -1\nf 4\nf 9\nf 7\na 9 33\nr 9 33\nr 9 32\n",
        "a 0 4611686018427387904\nf 0\n",
        "a 0 2305843009213693951\na 1 1\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct trace trace = parsed(texts[i]);
        for (unsigned round = 0; round < 20 * VARIANT_KINDS; round++)
            check_variant(&trace, round, round % VARIANT_KINDS);
        trace_free(&trace);
    }
}

TEST(variants_move_all_but_small_sizes_and_keep_their_padding) {
    struct trace trace = generated("random", 1), variant;
    for (unsigned round = 0; round < 20; round++) {
        trace_variant(&trace, round, round % 2 ? SHIFTED : SCALED, &variant);
        for (uint32_t i = 0; i < trace.op_count; i++) {
            CHECK_EQ(variant.ops[i].size % 16, trace.ops[i].size % 16);
            CHECK(trace.ops[i].size < 80 || variant.ops[i].size > trace.ops[i].size);
        }
        trace_free(&variant);
    }
    trace_free(&trace);
}

TEST(variants_reorder_both_mallocs_and_frees) {
    struct trace trace = generated("binary", 1), variant;
    trace_variant(&trace, 1, REORDERED, &variant);
    CHECK_TEXT(variant.name, "binary (reordered)");
    uint32_t moved_mallocs = 0, moved_frees = 0;
    for (uint32_t i = 0; i < trace.op_count; i++) {
        moved_mallocs += variant.ops[i].size != trace.ops[i].size;
        moved_frees += variant.ops[i].block != trace.ops[i].block;
    }
    CHECK(moved_mallocs > 20 && moved_frees > 500);
    trace_free(&variant);
    trace_free(&trace);
}

TEST(variants_depend_on_the_seed_and_not_on_the_name_or_platform) {
    struct trace trace = generated("random", 1);
    uint64_t hash = hash_of_variant(&trace, 7, MIXED);
    CHECK_EQ(hash, UINT64_C(148077900361264860));
    CHECK(hash_of_variant(&trace, 8, MIXED) != hash);
    trace.name[0] = 'R';
    CHECK_EQ(hash_of_variant(&trace, 7, MIXED), hash);
    trace_free(&trace);
}
