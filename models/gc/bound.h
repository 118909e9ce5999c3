/* The most memory that the collector can need. docs/gc.md derives these formulas. Results are
 * whole numbers, held in doubles since they may be INFINITY. */
#ifndef MODELS_GC_BOUND_H
#define MODELS_GC_BOUND_H

struct gc_load {
    double live;      /* L: the most bytes live at once */
    double per_cycle; /* A: the most bytes allocated during one cycle */
    double k;         /* the greatest share of the free bytes that a cycle cannot reuse */
    double smallest;  /* s: the smallest object; 0 < s <= A */
};

/* The bytes needed for any running time: L + A + (A - ks) / (1 - k). */
double gc_peak(struct gc_load load);

/* The first cycle, counted from 1, in which the heap can reach that peak. */
double gc_peak_cycle(struct gc_load load);

/* The bytes needed for that many cycles: L + A + A (1 + k + ... + k^(cycles - 1)), or the peak if
 * that is less. */
double gc_need(struct gc_load load, double cycles);

#endif
