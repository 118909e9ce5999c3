#include "fsecs.h"

#include <stdlib.h>

#include "base/number.h"
#include "clock.h"

/* Long beside the clock's resolution, and short beside the scheduler's time slice. */
static const double SAMPLE_NANOSECONDS = 250e3;

/* A run this long finds its caches cold in any case. */
static const double LONG_RUN_NANOSECONDS = 5e6;

static double time_runs(const struct fsecs_task *task, uint64_t runs) {
    uint64_t together = task->tidy ? 1 : runs;
    double total = 0;
    for (uint64_t done = 0; done < runs; done += together) {
        uint64_t start = clock_nanoseconds();
        for (uint64_t i = 0; i < together; i++)
            task->run();
        total += (double)(clock_nanoseconds() - start) - clock_overhead();
        if (task->tidy)
            task->tidy();
    }
    return total > (double)runs ? total : (double)runs;
}

double fsecs_sample(struct fsecs_task *task) {
    /* Another process has just had the CPU, so the first runs only win the caches back. */
    double taken = time_runs(task, task->repeats ? task->repeats : 1);
    if (taken >= LONG_RUN_NANOSECONDS && task->repeats <= 1)
        return taken * 1e-9;
    if (task->repeats == 0)
        task->repeats = 1;
    while ((taken = time_runs(task, task->repeats)) < SAMPLE_NANOSECONDS)
        task->repeats *= 2;
    return taken / (double)task->repeats * 1e-9;
}

static double quantile(const double *sorted, size_t count, double fraction) {
    double position = fraction * (double)(count - 1);
    size_t below = (size_t)position, above = below + 1 < count ? below + 1 : below;
    return sorted[below] + (sorted[above] - sorted[below]) * (position - (double)below);
}

struct timing fsecs_summarize(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, compare_doubles);
    double low = quantile(samples, count, 0.25), high = quantile(samples, count, 0.75);
    return (struct timing){.secs = low, .spread = (high - low) / quantile(samples, count, 0.5)};
}
