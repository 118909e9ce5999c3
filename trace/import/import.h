/* Makes a trace of a log that glibc's mtrace or valgrind --trace-malloc=yes wrote. Both tools
 * write damaged logs in ordinary use, so what cannot be read is counted and not refused. */
#ifndef TRACE_IMPORT_IMPORT_H
#define TRACE_IMPORT_IMPORT_H

#include <stdbool.h>
#include <stdint.h>

#include "base/lines.h"
#include "trace/addresses.h"
#include "trace/trace.h"

#define ANY_PID UINT64_MAX

struct import_options {
    uint64_t pid;      /* the process to take; with ANY_PID, the one with the most ops */
    uint32_t op_limit; /* from 1 to TRACE_OP_LIMIT */
};

/* What was wrong with the text of a log, in any of its processes. */
struct log_damage {
    uint64_t calls;      /* that were cut or garbled, or lacked their other half */
    uint64_t first_line; /* of those */
    uint64_t guessed;    /* results that could have been for either of two processes */
};

struct imported {
    struct trace trace;
    const char *tool; /* "mtrace" or "valgrind" */
    uint64_t pid;     /* 0 for mtrace, which does not tell */
    size_t process_count;
    struct skipped skipped;
    struct log_damage damage;
};

/* Fails if the log has no allocation to take. Then there is no trace to free. */
bool import_log(struct lines *lines, const struct import_options *options, struct imported *result,
                struct error *error);

#endif
