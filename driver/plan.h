/* A trace made ready for workers: a file of steps, which each of them maps. See protocol.h. */
#ifndef DRIVER_PLAN_H
#define DRIVER_PLAN_H

#include "trace/trace.h"

struct plan {
    const struct trace *trace;
    int fd;
    uint32_t step_count, slot_count;
    uint64_t peak; /* the most bytes live at once */
};

/* The trace must outlive the plan. On failure there is nothing to free. */
bool plan_make(const struct trace *trace, struct plan *plan, struct error *error);
void plan_free(struct plan *plan);

#endif
