/* The heaps that a report could draw. */
#ifndef REPORT_HTML_SCENES_H
#define REPORT_HTML_SCENES_H

#include "driver/result.h"

#define NO_INDEX SIZE_MAX

/* One allocator on one trace. */
struct scene {
    const struct run *run;
    const struct trace *trace;
    const struct failure *failure; /* or NULL */
    size_t trace_index;            /* in the suite, or NO_INDEX */
    size_t failure_index; /* among the run's own, its traces', and its holdout's; or NO_INDEX */
    struct suite shrunk;  /* holds the trace, if it is a failure's shrunk one */
};

struct scenes {
    struct scene *items;
    size_t count;
};

/* In the order of their claims on the page: causes of failure, then users' own files, then the
 * rest; and among those, shorter traces first. */
struct scenes scenes_list(const struct results *results);
void scenes_free(struct scenes *scenes);

/* How many ops it has, up to and with the one that fails. */
uint32_t scene_ops(const struct scene *scene);

/* Whether it shows a failure that no other stands for. */
bool scene_shows_cause(const struct scene *scene);

#endif
