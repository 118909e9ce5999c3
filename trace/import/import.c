#include "trace/import/import.h"

#include <inttypes.h>

#include "base/memory.h"
#include "trace/import/mtrace.h"
#include "trace/import/valgrind.h"

/* Each reads on from the current line to the end. */
static void read_mtrace(struct lines *lines, struct log *log, struct error *error) {
    struct mtrace_reader reader = {0};
    do
        mtrace_read_line(&reader, log);
    while (lines_next(lines, error));
    mtrace_finish(&reader, log);
}

static void read_valgrind(struct lines *lines, struct log *log, struct error *error) {
    struct valgrind_reader reader = {0};
    do
        valgrind_read_line(&reader, log);
    while (lines_next(lines, error));
    valgrind_finish(&reader, log);
}

static const struct tool {
    const char *name;
    bool (*wrote)(const char *line);
    void (*read)(struct lines *lines, struct log *log, struct error *error);
} TOOLS[] = {
    {"mtrace", is_mtrace_line, read_mtrace},
    {"valgrind", is_valgrind_line, read_valgrind},
};

/* Moves to the first line that holds a call, which tells the tool. */
static const struct tool *find_tool(struct lines *lines, struct error *error) {
    while (lines_next(lines, error))
        for (size_t i = 0; i < COUNT_OF(TOOLS); i++)
            if (TOOLS[i].wrote(lines->text))
                return &TOOLS[i];
    if (!lines->failed)
        error_set(error,
                  "%s: no call to malloc is in it, as mtrace or valgrind --trace-malloc=yes "
                  "would log one",
                  lines->name);
    return NULL;
}

static struct log_process *busiest(struct log *log, uint64_t pid) {
    struct log_process *best = NULL;
    for (size_t i = 0; i < log->process_count; i++) {
        struct log_process *process = &log->processes[i];
        if ((pid == ANY_PID || process->pid == pid) &&
            process->trace.op_count > (best ? best->trace.op_count : 0))
            best = process;
    }
    return best;
}

static bool take_process(struct log *log, uint64_t pid, struct imported *result,
                         struct error *error) {
    struct log_process *process = busiest(log, pid);
    if (!process && pid != ANY_PID)
        return fail(error, "%s: process %" PRIu64 " allocates nothing in this log",
                    log->lines->name, pid);
    if (!process)
        return fail(error, "%s: no call in this log allocates anything", log->lines->name);
    result->trace = process->trace;
    result->pid = process->pid;
    result->process_count = log->process_count;
    result->skipped = process->addresses.skipped;
    result->damage = log->damage;
    process->trace = (struct trace){0};
    return true;
}

bool import_log(struct lines *lines, const struct import_options *options, struct imported *result,
                struct error *error) {
    const struct tool *tool = find_tool(lines, error);
    if (!tool)
        return false;
    *result = (struct imported){.tool = tool->name};
    struct log log = {.lines = lines, .op_limit = options->op_limit};
    tool->read(lines, &log, error);
    bool ok = !lines->failed && take_process(&log, options->pid, result, error);
    log_free(&log);
    return ok;
}
