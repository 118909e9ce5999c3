/* The bare replay, for timing. It checks nothing and touches no payload. */
#include <stdlib.h>

#include "base/number.h"
#include "base/platform.h"
#include "clock.h"
#include "driver/worker/worker.h"
#include "fsecs.h"
#include "memlib.h"

enum { LATENCY_PASSES = 3 };

static void **slots;

/* Its one extra store, of the op's number, lets the driver say where a crash or a hang was. */
__attribute__((noinline, aligned(64))) static void replay(uint32_t first, uint32_t end) {
    void *(*allocate)(size_t) = worker.allocator.malloc;
    void (*release)(void *) = worker.allocator.free;
    volatile uint32_t *current = &worker.mailbox->progress.op;
    void **table = slots;
    const struct step *step = worker.steps + first;
    for (uint32_t op = first; op < end; op++, step++) {
        *current = op;
        if (step->kind == STEP_MALLOC)
            table[step->slot] = allocate((size_t)step->size);
        else if (__builtin_expect(step->kind == STEP_FREE, 1))
            release(table[step->slot]);
        else
            table[step->slot] = worker.allocator.realloc(
                step->kind == STEP_REALLOC ? table[step->slot] : NULL, (size_t)step->size);
    }
}

static void start_pass(void) {
    struct progress *progress = &worker.mailbox->progress;
    progress->beat += 2;
    if (!worker.heap)
        return;
    progress->op = NO_OP;
    mem_reset_brk();
    if (!worker.allocator.init())
        worker_fail(FAIL_INIT);
}

static void run_pass(void) {
    start_pass();
    replay(0, worker.job->op_count);
}

static bool has_leftovers(void) {
    return !worker.heap && worker.job->step_count > worker.job->op_count;
}

static void free_leftovers(void) {
    if (has_leftovers())
        replay(worker.job->op_count, worker.job->step_count);
}

static void begin_timing(void) {
    struct progress *progress = &worker.mailbox->progress;
    progress->pass = PASS_TIMED;
    progress->phase = PHASE_OP;
    progress->beat |= 1;
    if (slots)
        return;
    slots = worker_table(worker.job->slot_count, sizeof *slots);
    platform_pin_to_cpu(worker.job->cpu);
    if (!worker.heap) { /* a library settles in over its first passes */
        run_pass();
        free_leftovers();
    }
}

void time_trace(void) {
    static struct fsecs_task task = {.run = run_pass};
    task.tidy = has_leftovers() ? free_leftovers : NULL;
    begin_timing();
    worker.mailbox->figures.secs = fsecs_sample(&task);
    if (worker.heap && mem_heapsize() < worker.job->peak) /* it stopped working once unwatched */
        worker_fail(FAIL_OVERLAP);
}

/* An op's latency is its quickest of a few passes: an interrupt seldom hits the same op twice. */
static void time_each_op(uint64_t *latencies, bool first_pass) {
    start_pass();
    for (uint32_t op = 0; op < worker.job->op_count; op++) {
        uint64_t start = clock_nanoseconds();
        replay(op, op + 1);
        uint64_t taken = clock_nanoseconds() - start;
        latencies[op] = first_pass ? taken : min_u64(taken, latencies[op]);
    }
    free_leftovers();
}

static double less_overhead(uint64_t nanoseconds) {
    double rest = (double)nanoseconds - clock_overhead();
    return rest > 1 ? rest : 1;
}

void measure_latency(void) {
    uint64_t count = worker.job->op_count;
    uint64_t *latencies = worker_table(count, sizeof *latencies);
    begin_timing();
    for (int pass = 0; pass < LATENCY_PASSES; pass++)
        time_each_op(latencies, pass == 0);
    worker.mailbox->progress.beat++;
    qsort(latencies, (size_t)count, sizeof *latencies, compare_u64);
    struct figures *figures = &worker.mailbox->figures;
    figures->p50 = less_overhead(latencies[count / 2]);
    figures->p999 = less_overhead(latencies[count * 999 / 1000]);
    figures->worst = less_overhead(latencies[count - 1]);
}
