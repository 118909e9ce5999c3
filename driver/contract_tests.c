/* What each contract test does. An op's line is its number. */
#include <string.h>
#include <strings.h>

#include "driver/contract.h"

/* Whatever --heap says, so that a test means the same everywhere. */
#define TEST_HEAP ((uint64_t)32 << 20)

static void add(struct trace *trace, struct op op) {
    trace_add_op(trace, op, trace->op_count + 1);
}

static uint32_t born(struct trace *trace, struct op op) {
    op.block = trace_add_block(trace, trace->block_count);
    add(trace, op);
    return op.block;
}

static uint32_t take(struct trace *trace, uint64_t size) {
    return born(trace, (struct op){.kind = OP_MALLOC, .size = size});
}

static void resize(struct trace *trace, uint32_t block, uint64_t size) {
    add(trace, (struct op){.kind = OP_REALLOC, .block = block, .size = size});
}

static void give(struct trace *trace, uint32_t block) {
    add(trace, (struct op){.kind = OP_FREE, .block = block});
}

/* Neither a malloc nor a realloc of `block` can be met, and both must leave all as it was. */
static void ask_too_much(struct trace *trace, uint32_t block, uint64_t size) {
    born(trace, (struct op){.kind = OP_MALLOC, .size = size, .may_fail = true});
    if (block != NO_BLOCK)
        add(trace, (struct op){.kind = OP_REALLOC, .block = block, .size = size, .may_fail = true});
}

/* Shows that the heap still works. */
static void carry_on(struct trace *trace) {
    uint32_t small = take(trace, 24), large = take(trace, 9000);
    give(trace, small);
    take(trace, 100);
    give(trace, large);
    take(trace, 20000);
}

static void malloc_and_free(struct trace *trace, uint64_t size_max) {
    (void)size_max;
    uint32_t first = take(trace, 1), second = take(trace, 16), third = take(trace, 57);
    give(trace, second);
    give(trace, first);
    carry_on(trace);
    give(trace, third);
}

static void realloc_sizes(struct trace *trace, uint64_t size_max) {
    (void)size_max;
    for (uint64_t size = 40; size <= 48; size += 4) { /* one of these fills its block to the brim */
        uint32_t block = take(trace, size);
        take(trace, 100);
        resize(trace, block, size);
        resize(trace, block, 5000);
        resize(trace, block, 3);
    }
    carry_on(trace);
}

static void free_null(struct trace *trace, uint64_t size_max) {
    (void)size_max;
    give(trace, NO_BLOCK);
    carry_on(trace);
}

static void realloc_null(struct trace *trace, uint64_t size_max) {
    (void)size_max;
    give(trace, born(trace, (struct op){.kind = OP_REALLOC, .size = 24}));
    carry_on(trace);
}

static void realloc_zero(struct trace *trace, uint64_t size_max) {
    (void)size_max;
    uint32_t block = take(trace, 24);
    resize(trace, block, 0);
    carry_on(trace);
}

static void size_zero(struct trace *trace, uint64_t size_max) {
    (void)size_max;
    take(trace, 0);
    take(trace, 0);
    carry_on(trace);
}

static void calloc_zeroes(struct trace *trace, uint64_t size_max) {
    (void)size_max;
    give(trace, take(trace, 600));
    born(trace, (struct op){.kind = OP_CALLOC, .count = 75, .size = 8});
    born(trace, (struct op){.kind = OP_CALLOC, .count = 7, .size = 3001});
}

static void heap_full(struct trace *trace, uint64_t size_max) {
    (void)size_max;
    ask_too_much(trace, NO_BLOCK, 2 * TEST_HEAP);
    carry_on(trace);
}

static void huge_size(struct trace *trace, uint64_t size_max) {
    static const uint64_t SHORT_BY[] = {0, 7, 15, 23, 31, 63, 4095};
    take(trace, 24);
    for (size_t i = 0; i < COUNT_OF(SHORT_BY); i++)
        ask_too_much(trace, NO_BLOCK, size_max - SHORT_BY[i]);
    ask_too_much(trace, NO_BLOCK, size_max / 2 + 1);
    if (size_max > UINT32_MAX) /* which is small, once it has been through an int */
        ask_too_much(trace, NO_BLOCK, (uint64_t)UINT32_MAX + 25);
    carry_on(trace);
}

static void realloc_refused(struct trace *trace, uint64_t size_max) {
    uint32_t block = take(trace, 100);
    ask_too_much(trace, block, 2 * TEST_HEAP);
    ask_too_much(trace, block, size_max - 7);
    carry_on(trace);
    give(trace, block);
}

static void calloc_overflow(struct trace *trace, uint64_t size_max) {
    struct op op = {.kind = OP_CALLOC, .count = 16, .size = size_max / 16 + 2, .may_fail = true};
    born(trace, op);
    carry_on(trace);
}

const struct contract_test CONTRACT_TESTS[] = {
    {"malloc-free", "a few blocks can be allocated and freed", CONTRACT_CLASSIC, malloc_and_free},
    {"second-init", "mm_init starts afresh when called again", CONTRACT_CLASSIC, malloc_and_free},
    {"realloc", "realloc keeps a block's contents", CONTRACT_CLASSIC, realloc_sizes},
    {"free-null", "free(NULL) does nothing", CONTRACT_NULLS, free_null},
    {"realloc-null", "realloc(NULL, n) is malloc(n)", CONTRACT_NULLS, realloc_null},
    {"realloc-zero", "realloc(p, 0) frees p", CONTRACT_NULLS, realloc_zero},
    {"size-zero", "malloc(0) gives NULL or a unique pointer", CONTRACT_WHOLE, size_zero},
    {"calloc-zeroes", "calloc gives zeros, even in used memory", CONTRACT_WHOLE, calloc_zeroes},
    {"heap-full", "a refusal from mem_sbrk gives NULL, and leaves the heap usable", CONTRACT_WHOLE,
     heap_full},
    {"huge-size", "a size near SIZE_MAX gives NULL", CONTRACT_WHOLE, huge_size},
    {"realloc-refused", "a realloc that cannot be met gives NULL, and keeps the block",
     CONTRACT_WHOLE, realloc_refused},
    {"calloc-overflow", "a calloc whose product overflows gives NULL", CONTRACT_WHOLE,
     calloc_overflow},
    {NULL, NULL, CONTRACT_CLASSIC, NULL},
};

const struct contract_test *contract_test_named(const char *name, struct error *error) {
    error_set(error, "there is no contract test '%s'. They are:", name);
    for (const struct contract_test *test = CONTRACT_TESTS; test->name; test++) {
        if (strcasecmp(test->name, name) == 0)
            return test;
        error_set(error, "%s %s", error->text, test->name);
    }
    return NULL;
}

const struct trace *contract_trace(const struct contract_test *test, bool m32) {
    static struct trace made[COUNT_OF(CONTRACT_TESTS)][2];
    struct trace *trace = &made[test - CONTRACT_TESTS][m32];
    if (!trace->name) {
        trace->name = xstrdup(test->name);
        test->add_ops(trace, m32 ? UINT32_MAX : SIZE_MAX);
    }
    return trace;
}

struct settings contract_settings(const struct contract_test *test, const struct settings *usual) {
    struct settings settings = *usual;
    settings.only = test->name;
    settings.level = usual->level > 1 ? usual->level : 1;
    settings.heap_limit = TEST_HEAP;
    settings.twice = strcmp(test->name, "second-init") == 0;
    return settings;
}
