/* A heat: all the allocators of a session on one trace. Each is checked, and those that pass are
 * then timed in turns, so that a drift in the machine's speed falls on all alike. */
#ifndef DRIVER_HEAT_H
#define DRIVER_HEAT_H

#include "driver/result.h"

struct entrant {
    struct subject *subject;
    struct trace_result *result;
};

/* Fills in each result. `seconds` is the time to spend on timing each. The ending is never
 * ENDED_IN_FAILURE; after ENDED_BY_DEADLINE the error says where the run was. */
enum ending heat_run(const struct entrant *entrants, size_t count, const struct settings *settings,
                     double seconds, struct error *error);

#endif
