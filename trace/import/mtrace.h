/* The log of glibc's mtrace. */
#ifndef TRACE_IMPORT_MTRACE_H
#define TRACE_IMPORT_MTRACE_H

#include "trace/import/log.h"

/* A zeroed struct is ready for the first line. */
struct mtrace_reader {
    uint64_t old;      /* from the first line of a realloc, while the second is awaited */
    uint64_t old_line; /* or 0 */
};

bool is_mtrace_line(const char *text);
void mtrace_read_line(struct mtrace_reader *reader, struct log *log);
void mtrace_finish(struct mtrace_reader *reader, struct log *log);

#endif
