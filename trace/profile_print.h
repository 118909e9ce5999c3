/* A trace's profile, for people and for programs. */
#ifndef TRACE_PROFILE_PRINT_H
#define TRACE_PROFILE_PRINT_H

#include <stdio.h>

#include "base/json_write.h"
#include "trace/profile.h"

/* A profile with all else that is shown, so that the trace itself need not be kept. */
struct trace_summary {
    const char *name;
    struct profile profile;
    uint64_t alignment;
    double util_limit; /* at that alignment; NAN if nothing is ever live */
};

void summary_print(const struct trace_summary *summary, FILE *out);
void summary_put_json(const struct trace_summary *summary, struct json_writer *json);

#endif
