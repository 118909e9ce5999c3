/* Runs a command under the recorder, and makes traces of the logs that it leaves. */
#ifndef TRACE_RECORDING_H
#define TRACE_RECORDING_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "trace/addresses.h"
#include "trace/trace.h"

/* One heap's life: from a fork or an exec to the next exec or the end. */
struct recorded_process {
    char *program, *log;
    uint64_t entries; /* in the log: about one for each call, and never 0 */
    int stopped_by;   /* the errno that ended the log early, or 0 */
};

struct recording {
    struct recorded_process *processes; /* those that made calls, in order of starting */
    size_t count;
    bool entered; /* whether the recorder got into any process */
    int wait_status;
};

/* Returns false if the command could not be run. Either way the recording is to be freed. */
bool recording_make(char *const *argv, struct recording *recording, struct error *error);

/* The process with the most calls, among those of `program` unless that is NULL; or NULL. */
const struct recorded_process *recording_busiest(const struct recording *recording,
                                                 const char *program);

/* Feeds a process's calls to `addresses`. */
bool recording_replay(const struct recorded_process *process, struct addresses *addresses,
                      struct error *error);

void recording_free(struct recording *recording);

#endif
