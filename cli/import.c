/* mlab import: another tool's log, as a trace. */
#include <inttypes.h>

#include "base/files.h"
#include "base/number.h"
#include "base/options.h"
#include "cli/command.h"
#include "trace/import/import.h"

struct request {
    const char *output;
    uint64_t pid, ops;
};

static void say_damage(const struct log_damage *damage) {
    if (damage->calls)
        say("skipped %s call%s cut short or garbled in the log, from line %" PRIu64,
            count_text(damage->calls).text, damage->calls == 1 ? "" : "s", damage->first_line);
    if (damage->guessed)
        say("%s calls may have the wrong address, since processes wrote to the log at once.\n"
            "valgrind --log-file=NAME.%%p gives each process a log of its own.",
            count_text(damage->guessed).text);
}

static void report(const struct request *request, const struct imported *imported) {
    say("read %s ops from the %s log, with a peak of %s", count_text(imported->trace.op_count).text,
        imported->tool, bytes_text(trace_peak(&imported->trace, 1)).text);
    if (imported->process_count > 1 && request->pid == ANY_PID)
        say("that is process %" PRIu64 ", the busiest of %s; --pid N picks another", imported->pid,
            count_text(imported->process_count).text);
    skipped_say(&imported->skipped);
    say_damage(&imported->damage);
}

static enum status convert(const struct request *request, const char *path) {
    struct error error;
    struct lines lines;
    struct imported imported;
    if (request->output && is_same_file(path, request->output))
        return usage_error("%s is the log itself: name another file for the trace", path);
    if (!lines_open(&lines, path, &error))
        return complain(&error);
    const struct import_options options = {request->pid, (uint32_t)request->ops};
    bool ok = import_log(&lines, &options, &imported, &error);
    lines_close(&lines);
    if (!ok)
        return complain(&error);
    if ((ok = trace_save(&imported.trace, request->output, &error)))
        report(request, &imported);
    trace_free(&imported.trace);
    return ok ? STATUS_OK : complain(&error);
}

static int run(int argc, char **argv) {
    struct request request = {.pid = ANY_PID, .ops = TRACE_OP_LIMIT};
    const struct option_spec options[] = {
        {'o', "output", "FILE", "write here, not to standard output", .text = &request.output},
        {0, "pid", "N", "take this process of a valgrind log (default: the busiest)",
         .count = &request.pid, .min = 1, .max = UINT32_MAX},
        {0, "ops", "N", "keep only the first N ops", .count = &request.ops, .min = 1,
         .max = TRACE_OP_LIMIT},
        {0},
    };
    const struct command_line line = {
        .usage = "mlab import LOG [options]",
        .about =
            "Makes a trace of a log from glibc's mtrace, or valgrind --trace-malloc=yes. The\n"
            "log may start in mid-run or be cut short: what is skipped is counted. A LOG of -\n"
            "is standard input.",
        .examples = "valgrind --trace-malloc=yes --log-file=ls.log ls\n"
                    "mlab import ls.log -o ls.rep\n"
                    "gzip -dc mtrace.log.gz | mlab import - -o my.rep",
        .options = options,
    };
    struct strings logs = {0};
    int status;
    if (options_parse(&line, argc, argv, &logs, &status))
        status = logs.count == 1 ? (int)convert(&request, logs.items[0])
                                 : (int)usage_error("name one log, or - for standard input");
    strings_free(&logs);
    return status;
}

const struct command import_command = {"make a trace of an mtrace or valgrind log", run};
