/* The two results of `mlab gc`, each as text, as JSON and as a plot. */
#ifndef MODELS_GC_REPORT_H
#define MODELS_GC_REPORT_H

#include "models/gc/measure.h"
#include "models/plot/plot.h"

/* The calculator's question: one load, under several values of k. */
struct gc_forecast {
    struct gc_load load;
    double *ks;
    size_t k_count;
    uint64_t cycles; /* the running time */
};

void gc_forecast_print(const struct gc_forecast *forecast, FILE *out);
void gc_forecast_json(const struct gc_forecast *forecast, FILE *out);
struct plot gc_forecast_plot(const struct gc_forecast *forecast);

void gc_run_print(const struct gc_run *run, FILE *out);
void gc_run_json(const struct gc_run *run, FILE *out);
struct plot gc_run_plot(const struct gc_run *run);

#endif
