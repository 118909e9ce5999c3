/* The formulas against the assumptions that they come from, and against the real collector. */
#include "base/memory.h"
#include "base/rng.h"
#include "memlib.h"
#include "models/gc/measure.h"
#include "tests/check.h"

TEST(the_first_cycles_add_a_geometric_series) {
    struct gc_load load = {.live = 1000, .per_cycle = 1000, .k = 0.9, .smallest = 16};
    CHECK_EQ(gc_need(load, 1), 3000);
    CHECK_EQ(gc_need(load, 2), 3900);
    CHECK_EQ(gc_need(load, 3), 4710);
    CHECK_EQ(gc_need(load, 1e15), 11856);
    load.k = 0;
    CHECK_EQ(gc_peak(load), 3000);
    CHECK_EQ(gc_peak_cycle(load), 1);
    load.k = 1;
    CHECK_EQ(gc_need(load, 500), 502000);
    CHECK(isinf(gc_peak(load)) && isinf(gc_peak_cycle(load)));
}

enum { MOST_FREE = 4096 };

/* One cycle of every program that keeps to the assumptions, with k in hundredths. possible[f]
 * says whether a cycle can start with f bytes free. Returns the greatest such f. */
static int next_cycle(bool possible[MOST_FREE], int per_cycle, int percent, int smallest) {
    int most = 0;
    for (int free_bytes = MOST_FREE - 1; free_bytes >= 0; free_bytes--) {
        int shortfall = (100 * per_cycle - (100 - percent) * free_bytes) / 100;
        for (int growth = smallest; possible[free_bytes] && growth <= shortfall; growth++)
            possible[free_bytes + growth] = true;
    }
    for (int free_bytes = 0; free_bytes < MOST_FREE; free_bytes++)
        most = possible[free_bytes] ? free_bytes : most;
    return most;
}

TEST(a_search_of_all_programs_never_passes_the_bound_and_comes_close) {
    struct rng rng = {1};
    for (int round = 0; round < 60; round++) {
        int per_cycle = (int)rng_between(&rng, 100, 300), percent = (int)rng_below(&rng, 91);
        int smallest = (int)rng_between(&rng, 1, 16), most = 0;
        struct gc_load load = {0, per_cycle, percent / 100.0, smallest};
        bool possible[MOST_FREE] = {true};
        for (int cycle = 1; cycle <= 100; cycle++) {
            most = per_cycle + next_cycle(possible, per_cycle, percent, smallest);
            CHECK(most <= gc_need(load, cycle));
            CHECK(most >= gc_need(load, cycle) - smallest - 1 / (1 - load.k));
        }
        CHECK(most >= gc_peak(load) - 1); /* a byte may be lost to rounding */
        CHECK_EQ(gc_need(load, gc_peak_cycle(load)), gc_peak(load));
    }
}

TEST(the_first_term_under_the_smallest_object_still_counts) {
    bool possible[MOST_FREE] = {true};
    struct gc_load load = {.live = 0, .per_cycle = 100, .k = 0.5, .smallest = 16};
    static const int FREE_BYTES[] = {100, 150, 175, 184, 184}; /* not 100 + 50 + 25 for ever */
    for (int cycle = 1; cycle <= 5; cycle++) {
        CHECK_EQ(next_cycle(possible, 100, 50, 16), FREE_BYTES[cycle - 1]);
        CHECK_EQ(gc_need(load, cycle), 100 + FREE_BYTES[cycle - 1]);
    }
    CHECK_EQ(gc_peak_cycle(load), 4);
}

static struct gc_run measured(struct trace *trace, uint32_t work) {
    struct gc_run run;
    struct error error;
    CHECK(mem_init_limit((size_t)256 << 20) == 0);
    CHECKF(gc_measure(trace, work, &run, &error), "%s", error.text);
    CHECK_EQ(run.whole.peak + run.metadata, mem_heapsize());
    trace_free(trace);
    return run;
}

/* The sizes drift, so that free blocks pile up in classes that are no longer asked for. */
static void random_trace(struct trace *trace, struct rng *rng) {
    uint32_t slots[200], slot_count = (uint32_t)rng_between(rng, 1, COUNT_OF(slots));
    uint64_t largest = 64;
    for (uint32_t i = 0; i < slot_count; i++)
        slots[i] = trace_add_malloc(trace, rng_below(rng, largest));
    for (int i = 0; i < 1500; i++) {
        uint32_t *slot = &slots[rng_below(rng, slot_count)];
        largest = rng_below(rng, 200) ? largest : UINT64_C(16) << rng_below(rng, 9);
        if (rng_below(rng, 4) == 0) {
            trace_add_realloc(trace, *slot, rng_below(rng, largest));
        } else {
            trace_add_free(trace, *slot);
            *slot = trace_add_malloc(trace, rng_below(rng, largest));
        }
    }
}

TEST(the_real_peak_never_passes_either_bound) {
    struct rng rng = {2};
    int fragmented = 0;
    for (int round = 0; round < 60; round++) {
        struct trace trace = {0};
        random_trace(&trace, &rng);
        uint32_t work = (uint32_t)rng_between(&rng, 1, 64);
        struct gc_run run = measured(&trace, work);
        for (unsigned i = 0; i < GC_CLASSES; i++)
            CHECK(run.classes[i].peak <= gc_usage_bound(run.classes[i]));
        CHECK(run.whole.peak <= gc_k_bound(&run));
        CHECK(run.pause_work <= work);
        fragmented += run.whole.peak > gc_usage_bound(run.whole);
    }
    CHECK(fragmented > 0); /* L + 2A of the whole heap is no bound */
}

TEST(the_worst_case_of_one_size_comes_within_a_tenth) {
    for (uint32_t work = 8; work <= 64; work *= 2) {
        struct trace trace;
        gc_worst_trace(&trace, 1000, 100);
        struct gc_run run = measured(&trace, work);
        CHECK_EQ(run.whole.live, 1001 * (128 + GC_HEADER));
        CHECK(run.k == 0 && gc_k_bound(&run) == gc_class_bound(&run));
        CHECK(run.whole.peak <= gc_class_bound(&run));
        CHECK(run.whole.peak * 10 >= gc_class_bound(&run) * 9);
        CHECK(run.whole.peak > run.whole.live + run.whole.per_cycle * 3 / 2); /* L + A won't do */
    }
}
