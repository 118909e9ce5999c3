/* mlab stat: what is in a trace. */
#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/options.h"
#include "cli/command.h"
#include "trace/profile_print.h"

struct request {
    uint64_t alignment;
    bool json;
};

static bool summarize(const char *path, uint64_t alignment, struct trace_summary *summary,
                      struct error *error) {
    struct trace trace;
    if (!trace_read(path, &trace, error))
        return false;
    if (trace.note)
        say("%s: %s", path, trace.note);
    *summary = (struct trace_summary){.name = path, .alignment = alignment};
    trace_profile(&trace, &summary->profile);
    summary->util_limit = summary->profile.peak_bytes ? trace_util_limit(&trace, alignment) : NAN;
    trace_free(&trace);
    return true;
}

static void print_json(const struct trace_summary *summaries, size_t count) {
    struct json_writer json = {.out = stdout, .indented = 3};
    json_begin_object(&json, NULL);
    json_put_count(&json, "format", 1);
    json_begin_array(&json, "traces");
    for (size_t i = 0; i < count; i++)
        summary_put_json(&summaries[i], &json);
    json_end_array(&json);
    json_end_object(&json);
}

static void print_text(const struct trace_summary *summaries, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            putchar('\n');
        summary_print(&summaries[i], stdout);
    }
}

static enum status describe(const struct request *request, const struct strings *paths) {
    if (paths->count == 0)
        return usage_error("name a trace file, or - for standard input");
    if (!is_power_of_two(request->alignment))
        return usage_error("--align takes a power of two");
    struct trace_summary *summaries = xcalloc(paths->count, sizeof *summaries);
    struct error error;
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++)
        ok = summarize(paths->items[i], request->alignment, &summaries[i], &error);
    if (ok)
        (request->json ? print_json : print_text)(summaries, paths->count);
    free(summaries);
    return ok ? STATUS_OK : complain(&error);
}

static int run(int argc, char **argv) {
    struct request request = {.alignment = 16};
    const struct option_spec options[] = {
        {0, "align", "N", "the alignment for the best utilization (default 16)",
         .size = &request.alignment, .min = 1, .max = 1 << 30},
        {0, "json", NULL, "print JSON", .flag = &request.json},
        {0},
    };
    const struct command_line line = {
        .usage = "mlab stat [options] FILE...",
        .about =
            "Describes traces: their sizes, lifetimes and peak, and the best utilization that\n"
            "any allocator could have. A FILE of - is standard input.",
        .examples = "mlab stat traces/real-perl.rep\n"
                    "mlab gen small | mlab stat --json -",
        .options = options,
    };
    struct strings paths = {0};
    int status;
    if (options_parse(&line, argc, argv, &paths, &status))
        status = (int)describe(&request, &paths);
    strings_free(&paths);
    return status;
}

const struct command stat_command = {"show a trace's sizes, lifetimes and peak", run};
