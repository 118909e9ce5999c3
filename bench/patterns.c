/* Patterns of calls that are built to hurt, each at three scales. For each it prints the mean time
 * of a call, which should not grow with the heap, and the latency at the largest scale.
 *
 *   build/bench/patterns ALLOCATOR...
 *
 * Every figure is the least of a few passes, and a call's latency is its own least, so that page
 * faults and interrupts drop out. Misses in the CPU's caches do not. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "allocators/registry/registry.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/rng.h"
#include "clock.h"
#include "memlib.h"

enum { PASSES = 3, MOST_BLOCKS = 1000000, MOST_CALLS = 8 * MOST_BLOCKS };

static const size_t SCALES[] = {MOST_BLOCKS / 100, MOST_BLOCKS / 10, MOST_BLOCKS};

static struct {
    const struct allocator *allocator;
    void **blocks;
    uint64_t *latencies; /* NULL when calls are not timed one by one */
    size_t calls;
    struct rng rng;
} run;

/* One call. Size 0 frees the block. */
static void set_size(size_t block, size_t size) {
    void **payload = &run.blocks[block];
    uint64_t start = run.latencies ? clock_nanoseconds() : 0;
    if (size == 0) {
        run.allocator->free(*payload);
        *payload = NULL;
    } else {
        *payload = *payload ? run.allocator->realloc(*payload, size) : run.allocator->malloc(size);
    }
    if (run.latencies)
        run.latencies[run.calls] = min_u64(run.latencies[run.calls], clock_nanoseconds() - start);
    if (size > 0 && !*payload) {
        fprintf(stderr, "patterns: %s ran out of memory\n", run.allocator->name);
        exit(1);
    }
    run.calls++;
}

static size_t random_between(size_t low, size_t high) {
    return (size_t)rng_between(&run.rng, low, high);
}

/* ---- The patterns. Each uses up to `count` blocks. ---- */

/* Everything is freed in a scattered order, and then large blocks need it merged. */
static void backlog_of(size_t count, size_t size) {
    for (size_t i = 0; i < count; i++)
        set_size(i, size);
    for (size_t i = 0; i < count; i++)
        set_size(i * 7919 % count, 0);
    for (size_t i = 0; i < 40; i++)
        set_size(i, count * size / 50);
}

static void small_backlog(size_t count) {
    backlog_of(count, 48);
}

static void large_backlog(size_t count) {
    backlog_of(count / 4, 1100);
}

/* Many holes that are a little too small, in the bin where each search starts. */
static void near_misses(size_t count) {
    for (size_t i = 0; i < count / 2; i++)
        set_size(i, i % 2 ? 300 : 1030);
    for (size_t i = 0; i < count / 2; i += 2)
        set_size(i, 0);
    for (size_t i = 0; i < count / 2; i += 2)
        set_size(i, 1130);
}

/* Each size dies but for one block in 64, which pins its slab, and the next size takes over. */
static void survivors(size_t count) {
    for (size_t round = 0, share = count / 8; round < 8; round++) {
        for (size_t i = 0; i < share; i++)
            set_size(round * share + i, 16 + 32 * round);
        for (size_t i = 0; i < share; i++)
            if (i % 64)
                set_size(round * share + i, 0);
    }
}

/* A full heap in which sizes keep changing, so that the cache is of little use. */
static void churn(size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t block = i < count / 4 ? i : (size_t)rng_below(&run.rng, max_u64(count / 4, 1));
        if (run.blocks[block])
            set_size(block, 0);
        set_size(block, random_between(1, (size_t)16 << random_between(0, 8)));
    }
}

/* Four blocks grow in turn by small steps, each in the way of another. */
static void leapfrog(size_t count) {
    for (size_t i = 0; i < count; i++)
        set_size(i % 4, 16 + 4 * i);
}

/* One block grows by small steps, and a small block that stays is born after each. */
static void pinned_growth(size_t count) {
    for (size_t i = 1; i < count; i++) {
        set_size(0, 16 * i);
        set_size(i, 40);
    }
}

/* A block as large as the rest of the heap comes and goes. */
static void giant(size_t count) {
    for (size_t i = 1; i < count; i++) {
        set_size(0, 64 * count + 16 * (i % 64));
        set_size(i, 64);
        set_size(0, 0);
    }
}

static const struct pattern {
    const char *name;
    void (*play)(size_t count);
} PATTERNS[] = {
    {"small backlog", small_backlog},
    {"large backlog", large_backlog},
    {"near misses", near_misses},
    {"survivors", survivors},
    {"churn", churn},
    {"leapfrog", leapfrog},
    {"pinned growth", pinned_growth},
    {"giant", giant},
};

/* ---- Measuring ---- */

/* Returns the mean nanoseconds of a call in the quickest pass. */
static double measure(const struct pattern *pattern, size_t count) {
    uint64_t least = UINT64_MAX;
    for (int pass = 0; pass < PASSES; pass++) {
        memset(run.blocks, 0, count * sizeof *run.blocks);
        run.calls = 0;
        run.rng = (struct rng){1};
        mem_reset_brk();
        run.allocator->init();
        uint64_t start = clock_nanoseconds();
        pattern->play(count);
        least = min_u64(least, clock_nanoseconds() - start);
    }
    return (double)least / (double)run.calls;
}

static void print_latencies(const struct pattern *pattern, uint64_t *latencies) {
    run.latencies = memset(latencies, 0xff, MOST_CALLS * sizeof *latencies);
    measure(pattern, MOST_BLOCKS);
    run.latencies = NULL;
    qsort(latencies, run.calls, sizeof *latencies, compare_u64);
    uint64_t p999 = latencies[run.calls - run.calls / 1000 - 1], worst = latencies[run.calls - 1];
    printf(" %9.0f %9.1f\n", (double)p999 - clock_overhead(), (double)worst / 1000);
}

static void report(uint64_t *latencies) {
    printf("%-14s %26s %9s %9s %9s\n", run.allocator->name, "mean ns at 1x, 10x, 100x", "heap MiB",
           "p99.9 ns", "worst us");
    for (size_t i = 0; i < COUNT_OF(PATTERNS); i++) {
        printf("%-14s", PATTERNS[i].name);
        for (size_t scale = 0; scale < COUNT_OF(SCALES); scale++)
            printf(" %8.1f", measure(&PATTERNS[i], SCALES[scale]));
        printf(" %9.0f", (double)mem_heapsize() / (1 << 20));
        print_latencies(&PATTERNS[i], latencies);
    }
}

int main(int argc, char **argv) {
    bool known = argc > 1;
    for (int i = 1; i < argc; i++)
        known = known && builtin_named(argv[i]);
    if (!known) {
        fputs("Usage: patterns ALLOCATOR...\nEach is a built-in, such as fast or tlsf.\n", stderr);
        return 2;
    }
    mem_init();
    run.blocks = xcalloc(MOST_BLOCKS, sizeof *run.blocks);
    uint64_t *latencies = xcalloc(MOST_CALLS, sizeof *latencies);
    for (int i = 1; i < argc; i++) {
        run.allocator = builtin_named(argv[i]);
        printf("%s", i > 1 ? "\n" : "");
        report(latencies);
    }
    free(latencies);
    return 0;
}
