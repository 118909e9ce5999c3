/* The file that the recorder (preload/record/) writes for each process, and that `mlab record`
 * reads: a header and then entries, in the machine's byte order. */
#ifndef TRACE_CALL_LOG_H
#define TRACE_CALL_LOG_H

#include <stdint.h>

/* The environment variable that names the folder for the logs. Their names sort by start time. */
#define CALL_LOG_FOLDER "MLAB_RECORD_FOLDER"

struct call_log_header {
    _Atomic uint64_t entries; /* raised after an entry is whole, so a kill leaves no half */
    int32_t stopped_by;       /* the errno that kept the log from growing, or 0 */
    char program[52];
};

/* A malloc is one entry: its result and size. A free has the size CALL_FREE. A realloc is two:
 * the old address with the size CALL_REALLOC, and then the result and size. */
struct call_log_entry {
    uint64_t address, size;
};

#define CALL_FREE UINT64_MAX
#define CALL_REALLOC (UINT64_MAX - 1)

_Static_assert(sizeof(struct call_log_header) % sizeof(struct call_log_entry) == 0,
               "no entry straddles two pages");

#endif
