/* mlab record: a program's calls to malloc, as a trace. */
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/number.h"
#include "base/options.h"
#include "base/preload.h"
#include "base/text.h"
#include "cli/command.h"
#include "trace/recording.h"

enum { PROGRAMS_NAMED = 12 };

struct request {
    const char *output, *program;
    bool all, quiet;
    uint64_t ops;
};

static bool can_write(const char *path, const char *command, struct error *error) {
    char *program = find_program(command);
    bool is_program = program && is_same_file(path, program);
    free(program);
    return is_program
               ? fail(error, "%s is the program itself: name another file for the trace", path)
               : outfile_check(path, error);
}

static bool save(const struct request *request, const struct recorded_process *process,
                 const char *path, struct error *error) {
    struct trace trace = {0};
    struct addresses addresses = {.trace = &trace, .op_limit = (uint32_t)request->ops};
    bool ok = recording_replay(process, &addresses, error);
    addresses_finish(&addresses);
    if (ok && trace.op_count == 0) /* a forked child that only freed */
        ok = request->all || fail(error, "%s allocated nothing", process->program);
    else if (ok && (ok = trace_save(&trace, path, error)) && !request->quiet) {
        say("wrote %s: %s ops of %s, with a peak of %s", path, count_text(trace.op_count).text,
            process->program, bytes_text(trace_peak(&trace, 1)).text);
        skipped_say(&addresses.skipped);
    }
    if (ok && process->stopped_by)
        say("only the start of %s was recorded, since its log could not grow: %s", process->program,
            strerror(process->stopped_by));
    trace_free(&trace);
    return ok;
}

static bool is_wanted(const struct request *request, const struct recorded_process *process) {
    return !request->program || strcmp(process->program, request->program) == 0;
}

static bool save_all(const struct request *request, const struct recording *recording,
                     struct error *error) {
    size_t stem = strlen(request->output) - (ends_with(request->output, ".rep") ? 4 : 0);
    bool ok = true;
    for (size_t i = 0; ok && i < recording->count; i++) {
        const struct recorded_process *process = &recording->processes[i];
        char *path =
            xformat("%.*s-%zu-%s.rep", (int)stem, request->output, i + 1, process->program);
        ok = !is_wanted(request, process) || save(request, process, path, error);
        free(path);
    }
    return ok;
}

/* "gcc, cc1, as", to be freed. */
static char *program_names(const struct recording *recording) {
    struct strings names = {0};
    for (size_t i = 0; i < recording->count; i++)
        strings_add(&names, "%s", recording->processes[i].program);
    strings_sort(&names);
    char *text;
    size_t length, named = 0;
    FILE *out = xmemstream(&text, &length);
    for (size_t i = 0; i < names.count && named <= PROGRAMS_NAMED; i++)
        if (i == 0 || strcmp(names.items[i], names.items[i - 1]) != 0)
            fprintf(out, "%s%s", i ? ", " : "", named++ < PROGRAMS_NAMED ? names.items[i] : "...");
    fclose(out);
    strings_free(&names);
    return text;
}

static bool explain_silence(const struct recording *recording, struct error *error) {
    if (recording->entered)
        return fail(error, "no trace was written: the command never called malloc, or has a malloc "
                           "of its own built in");
    return fail(error, "no trace was written: the recorder could not start in the command, which "
                       "may be set-user-ID, or have no room for its log in TMPDIR");
}

static bool save_wanted(const struct request *request, const struct recording *recording,
                        struct error *error) {
    if (recording->count == 0)
        return explain_silence(recording, error);
    const struct recorded_process *busiest = recording_busiest(recording, request->program);
    char *names = program_names(recording);
    bool ok = !busiest       ? fail(error,
                                    "no trace was written: the programs that allocated were %s, "
                                          "not %s",
                                    names, request->program)
              : request->all ? save_all(request, recording, error)
                             : save(request, busiest, request->output, error);
    if (ok && recording->count > 1 && !request->all && !request->program && !request->quiet)
        say("that is the busiest of %s processes (%s).\n"
            "Each has its own heap: --program NAME picks another, and --all writes them all.",
            count_text(recording->count).text, names);
    free(names);
    return ok;
}

static int record(const struct request *request, char *const *argv) {
    struct error error;
    struct recording recording = {0};
    bool ok = can_write(request->output, argv[0], &error) &&
              recording_make(argv, &recording, &error) && save_wanted(request, &recording, &error);
    int wait_status = recording.wait_status;
    recording_free(&recording);
    int status = ok ? STATUS_OK : (int)complain(&error);
    return wait_status ? preload_mimic(wait_status) : status;
}

static int run(int argc, char **argv) {
    struct request request = {.ops = TRACE_OP_LIMIT};
    const struct option_spec options[] = {
        {'o', "output", "FILE", "write the trace here (required)", .text = &request.output},
        {0, "program", "NAME", "take only processes of this program", .text = &request.program},
        {0, "all", NULL, "write every process, each to FILE-NUMBER-NAME.rep", .flag = &request.all},
        {0, "ops", "N", "keep only the first N ops", .count = &request.ops, .min = 1,
         .max = TRACE_OP_LIMIT},
        {'q', "quiet", NULL, "say nothing unless something goes wrong", .flag = &request.quiet},
        {0},
    };
    const struct command_line line = {
        .usage = "mlab record -o FILE [options] -- COMMAND [ARGUMENT...]",
        .about =
            "Runs a command, and writes its calls to malloc, realloc, free and their kin as a\n"
            "trace. Its input, output and exit status stay as they are. Of several processes,\n"
            "the one with the most calls is written. It needs Linux and a dynamically linked\n"
            "program.",
        .examples = "mlab record -o ls.rep -- ls -lR /usr/include\n"
                    "mlab record -o as.rep --program as -- gcc -c mm.c\n"
                    "PYTHONMALLOC=malloc mlab record -o py.rep -- python3 script.py",
        .options = options,
        .stop_at_operand = true,
    };
    struct strings command = {0};
    int status;
    if (options_parse(&line, argc, argv, &command, &status))
        status = !command.count    ? (int)usage_error("name a command to record")
                 : !request.output ? (int)usage_error("name the trace's file with -o FILE")
                                   : record(&request, command.items);
    strings_free(&command);
    return status;
}

const struct command record_command = {"record a program's allocations as a trace", run};
