#include "models/gc/bound.h"

#include <math.h>

/* A decimal k is not exact in binary, so a result that should be whole may be just off. */
#define SLACK 1e-13

static double whole_bytes(double bytes) {
    return floor(bytes + fmin(bytes * SLACK, 0.5));
}

double gc_peak(struct gc_load load) {
    if (load.k >= 1)
        return INFINITY;
    double beyond = (load.per_cycle - load.k * load.smallest) / (1 - load.k);
    return load.live + load.per_cycle + whole_bytes(beyond);
}

/* The least n for which k^(n - 1) A <= s. */
double gc_peak_cycle(struct gc_load load) {
    if (load.k >= 1)
        return INFINITY;
    if (load.k <= 0)
        return 1;
    return 1 + ceil(log(load.smallest / load.per_cycle) / log(load.k) * (1 - SLACK));
}

/* 1 + k + ... + k^(terms - 1), in a form that stays accurate when k is near 1. */
static double geometric_sum(double k, double terms) {
    if (k <= 0 || k >= 1)
        return k <= 0 ? 1 : terms;
    return -expm1(terms * log(k)) / (1 - k);
}

double gc_need(struct gc_load load, double cycles) {
    double beyond = load.per_cycle * geometric_sum(load.k, cycles);
    return fmin(load.live + load.per_cycle + whole_bytes(beyond), gc_peak(load));
}
