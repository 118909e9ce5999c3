/* Turns repeated runs of a function into a time and its spread. */
#ifndef FSECS_H
#define FSECS_H

#include <stddef.h>
#include <stdint.h>

struct fsecs_task {
    void (*run)(void);
    void (*tidy)(void); /* called after each run, off the clock; may be NULL */
    uint64_t repeats;   /* runs in a sample: 0 at first, then kept by fsecs_sample */
};

/* Takes one sample, long enough for the clock, and returns the seconds for one run: never 0. */
double fsecs_sample(struct fsecs_task *task);

struct timing {
    double secs;   /* the lower quartile, since disturbance only ever adds time */
    double spread; /* the interquartile range over the median */
};

/* Sorts the samples, of which there is at least one. */
struct timing fsecs_summarize(double *samples, size_t count);

#endif
