/* Runs a trace on the collector, and measures what the bound is made of. Each live block is held
 * by a root: a free drops it, and a realloc makes a new object and drops the old one. Bytes are
 * those of whole blocks, headers included. */
#ifndef MODELS_GC_MEASURE_H
#define MODELS_GC_MEASURE_H

#include "models/gc/bound.h"
#include "models/gc/collector.h"
#include "trace/trace.h"

enum { GC_SAMPLES = 200 };

/* Of one size class, or of the whole heap. */
struct gc_usage {
    uint64_t live;      /* L */
    uint64_t per_cycle; /* A */
    uint64_t peak;      /* all the blocks ever made */
};

/* The greatest values over a stretch of the trace that ends at op number `ops`. */
struct gc_sample {
    uint64_t ops, live, occupied, blocks;
};

struct gc_run {
    const char *name; /* the trace's */
    uint32_t work;
    struct gc_usage classes[GC_CLASSES], whole;
    double k;          /* of the worst cycle */
    uint64_t cycles;   /* the unfinished last one included */
    uint64_t metadata; /* the real peak of the heap is whole.peak + metadata */
    uint64_t pause_work, pause_nanoseconds;
    struct gc_sample samples[GC_SAMPLES];
    size_t sample_count;
};

/* Uses the heap that memlib has, and empties it first. Fails if the trace does not fit. */
bool gc_measure(const struct trace *trace, uint32_t work, struct gc_run *run, struct error *error);

static inline uint64_t gc_usage_bound(struct gc_usage usage) {
    return usage.live + 2 * usage.per_cycle;
}

uint64_t gc_class_bound(const struct gc_run *run); /* the sum over the classes, less metadata */
uint64_t gc_k_bound(const struct gc_run *run);     /* from the whole heap's L, A and k */

/* A worst case of one size: `count` objects stay at the bottom of the heap, where the sweep
 * starts, and then each new object dies at once. */
void gc_worst_trace(struct trace *trace, uint32_t count, uint64_t size);

#endif
