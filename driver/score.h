/* From the results on each trace to a run's totals and its score. */
#ifndef DRIVER_SCORE_H
#define DRIVER_SCORE_H

#include "driver/result.h"

static inline bool counts_for_util(const struct trace *trace) {
    return trace->weight == WEIGHT_BOTH || trace->weight == WEIGHT_UTIL;
}

static inline bool counts_for_speed(const struct trace *trace) {
    return trace->weight == WEIGHT_BOTH || trace->weight == WEIGHT_SPEED;
}

/* Sets `valid`, `errors`, the totals, the score, and the hidden score if there is one. */
void run_score(struct run *run, const struct settings *settings);

#endif
