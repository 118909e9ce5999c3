/* One input, on each of several allocators and policies, and perhaps on a range of machines. */
#ifndef MODELS_VM_STUDY_H
#define MODELS_VM_STUDY_H

#include "models/plot/plot.h"
#include "models/vm/explain.h"
#include "models/vm/stream.h"

enum vm_sweep { SWEEP_NONE, SWEEP_FRAMES, SWEEP_L2 };

struct vm_point {
    uint64_t value; /* frames, or bytes of L2 */
    struct vm_counts counts;
};

struct vm_result {
    const char *allocator; /* NULL for a list */
    enum vm_policy policy;
    struct vm_counts counts;
    struct vm_point *points;
    size_t point_count;
};

struct vm_study {
    const char *input; /* or NULL */
    struct vm_config config;
    enum vm_policy policies[VM_POLICIES];
    size_t policy_count;
    enum vm_sweep sweep;
    uint64_t *values; /* to sweep over, ascending; with none, a range is chosen */
    size_t value_count;
    struct vm_walk *walks; /* made after the input, on the first machine */
    size_t walk_count;

    struct vm_result *results; /* all have the same points */
    size_t result_count;
};

/* Each takes an option's value. A sweep is checked against the config, so that comes first. */
bool study_set_policies(struct vm_study *study, const char *names, struct error *error);
bool study_set_sweep(struct vm_study *study, const char *text, struct error *error);

/* Begin, add references to the stream, finish unless that failed, and end. */
struct vm_stream study_begin(const struct vm_study *study);
void study_finish(struct vm_study *study, struct vm_stream *stream, const char *allocator);
void study_end(struct vm_stream *stream);

void study_free(struct vm_study *study);

/* The most frames swept with which a page is loaded THRASHING_LOADS times on average; or 0. */
enum { THRASHING_LOADS = 10 };
uint64_t vm_thrashes_at(const struct vm_result *result);

/* report.c */
void study_print(const struct vm_study *study, FILE *out);
void study_json(const struct vm_study *study, FILE *out);
struct plot study_plot(const struct vm_study *study);

#endif
