#include "driver/arguments.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/options.h"
#include "base/version.h"
#include "clock.h"
#include "driver/contract.h"
#include "driver/outputs.h"
#include "driver/suite.h"

/* For timing each allocator, over all the traces. */
static const double USUAL_SECONDS = 1;

/* The options as they were typed. Those that need no more thought go straight to `out`. */
struct typed {
    struct arguments *out;
    struct strings files, directories, ops;
    const char *course, *contract;
    uint64_t level;
    double timeout;
    bool libc, floor, m32, once, version, json, csv, ignored;
    bool has_max_globals;
};

/* ---- Options that take thought ---- */

static bool take_timeout(void *context, const char *value, struct error *error) {
    struct typed *typed = context;
    return (parse_real(value, &typed->timeout) && typed->timeout > 0) ||
           fail(error, "a timeout is a number of seconds above 0, not '%s'", value);
}

static bool take_timeout_or_directory(void *context, const char *value, struct error *error) {
    struct typed *typed = context;
    double seconds;
    if (parse_real(value + (*value == '-'), &seconds))
        return take_timeout(context, value, error);
    strings_add(&typed->directories, "%s", value);
    return true;
}

static bool take_checked(void *context, const char *value, struct error *error) {
    (void)error;
    struct typed *typed = context;
    typed->once = true;
    strings_add(&typed->files, "%s", value);
    return true;
}

static bool take_verbosity(void *context, const char *value, struct error *error) {
    struct presentation *presentation = &((struct typed *)context)->out->presentation;
    uint64_t level = max_u64(presentation->verbosity, SHOW_TABLE);
    bool ok = !value || parse_count(value, &level) || fail(error, "-v takes 0, 1, 2 or 3");
    presentation->verbosity = (unsigned)min_u64(level, SHOW_EVERYTHING);
    return ok;
}

static bool take_more_verbosity(void *context, const char *value, struct error *error) {
    (void)value, (void)error;
    unsigned *verbosity = &((struct typed *)context)->out->presentation.verbosity;
    *verbosity = *verbosity < SHOW_DETAILS ? SHOW_DETAILS : SHOW_EVERYTHING;
    return true;
}

static bool take_most_checks(void *context, const char *value, struct error *error) {
    (void)value, (void)error;
    ((struct typed *)context)->level = 2;
    return true;
}

static bool take_named(void *context, const char *value, struct error *error) {
    return subjects_add_named(&((struct typed *)context)->out->subjects, value, error);
}

static bool take_file(void *context, const char *value, struct error *error) {
    return subjects_add_file(&((struct typed *)context)->out->subjects, value, error);
}

static bool take_library(void *context, const char *value, struct error *error) {
    return subjects_add_library(&((struct typed *)context)->out->subjects, value, error);
}

static bool parse(int argc, char **argv, struct typed *typed, int *status) {
    struct arguments *out = typed->out;
    struct settings *settings = &out->settings;
    /* clang-format off */
    const struct option_spec options[] = {
        {'f', "file", "FILE", "run this trace; may repeat", .list = &typed->files},
        {'c', "check", "FILE", "check this trace once, with no timing", .call = take_checked},
        {'t', NULL, "DIR|SECS", "--traces, or --timeout if it is a number", .call = take_timeout_or_directory},
        {0, "traces", "DIR", "run the traces in this folder", .list = &typed->directories},
        {0, "ops", "OPS", "check these ops once, as in 'a 0 24; r 0 99; f 0'", .list = &typed->ops},
        {0, "contract", "NAME", "run this contract test alone", .text = &typed->contract},
        {'s', "timeout", "SECS", "stop after so long, and report what finished", .call = take_timeout},

        {0, "alloc", "A,B", "run these: mm, libc, all, or a built-in such as\nfast or explicit:best", .call = take_named},
        {0, "mm", "FILE.c", "compile and run this allocator; may repeat", .call = take_file},
        {0, "lib", "FILE.so", "run this library's malloc; may repeat", .call = take_library},
        {'l', "libc", NULL, "run libc's malloc too", .flag = &typed->libc},
        {0, "floor", NULL, "also time an allocator that does nothing", .flag = &typed->floor},
        {0, "m32", NULL, "build mm.c, or each --mm, as 32-bit", .flag = &typed->m32},

        {'d', "debug", "LEVEL", "0: check alignment and bounds\n1: also overlap and payloads (the default)\n2: also all blocks and mm_checkheap after each op", .count = &typed->level, .max = 2},
        {'D', NULL, NULL, "the same as -d 2", .call = take_most_checks},
        {0, "gdb", "N", "open gdb as op N begins; 0 is mm_init", .count = &out->debug_op, .given = &out->debugging},

        {0, "course", "NAME", "classic, cmu2013, cmu2019, or a course's file", .text = &typed->course},
        {0, "align", "N", "the alignment that payloads must have", .size = &settings->alignment, .min = 1, .max = 4096},
        {0, "heap", "SIZE", "the most that the heap may grow to (4G)", .size = &settings->heap_limit, .min = 1},
        {0, "max-globals", "SIZE", "the most writable data outside the heap (8K)", .size = &settings->max_globals, .given = &typed->has_max_globals},
        {0, "cost", NULL, "count memory accesses, and score speed by them", .flag = &settings->cost},
        {0, "holdout", "SEED", "also run fresh variants of each trace", .count = &settings->holdout_seed, .given = &settings->holdout},
        {0, "time-for", "SECS", "time each allocator for about so long in all (1);\n0 turns timing off", .real = &settings->seconds},

        {'v', NULL, "LEVEL", "0: the score alone; 1: the table (the default);\n2: details; 3: every table of a comparison too", .call = take_verbosity, .optional_number = true},
        {'V', "verbose", NULL, "details of each trace: space, spread and latency", .call = take_more_verbosity},
        {0, "json", NULL, "print JSON in place of the table", .flag = &typed->json},
        {0, "csv", NULL, "print CSV in place of the table", .flag = &typed->csv},
        {0, "baseline", "OLD.json", "show what has changed since this output of --json", .text = &out->presentation.baseline.path},
        {0, "save-json", "FILE", "also write the JSON to this file", .text = &out->presentation.json_path},
        {0, "take-turns", NULL, NULL, .flag = &settings->takes_turns},
        {0, "for-student", NULL, NULL, .flag = &settings->for_student},
        {0, "html", "FILE", "also write a report with pictures of the heap", .text = &out->presentation.html},
        {'g', NULL, NULL, "end with the classic lab's lines for graders", .flag = &out->presentation.grader},
        {'A', NULL, NULL, "end with Autolab's line", .flag = &out->presentation.autolab},
        {'a', NULL, NULL, "accepted, and ignored: no team is ever checked", .flag = &typed->ignored},
        {0, "version", NULL, "print the version", .flag = &typed->version},
        {0},
    };
    /* clang-format on */
    const struct command_line line = {
        .usage = "mdriver [options] [TRACE...]",
        .about = "Replays traces on an allocator, by default mm.c on the shipped suite. Reports\n"
                 "whether it is correct, its utilization and its speed, and explains any failure.",
        .examples = "mdriver -V\n"
                    "mdriver -f traces/one.rep -D\n"
                    "mdriver --alloc mm,explicit,fast -l\n"
                    "mdriver --mm old/mm.c --course classic -t old/traces",
        .options = options,
        .context = typed};
    return options_parse(&line, argc, argv, &typed->files, status);
}

/* ---- From options to a session ---- */

static bool names_traces(const struct typed *typed) {
    return typed->files.count + typed->directories.count + typed->ops.count > 0 || typed->contract;
}

static bool has_given_file(const struct subjects *subjects) {
    for (size_t i = 0; i < subjects->count; i++)
        if (subjects->items[i].kind == SUBJECT_FILE && !subjects->items[i].is_mm)
            return true;
    return false;
}

static bool choose_subjects(const struct typed *typed, struct subjects *subjects,
                            struct error *error) {
    if (subjects->count == 0 && !subjects_add_named(subjects, "mm", error))
        return false;
    bool has_libc = false, has_file = false;
    for (struct subject *subject = subjects->items; subject < subjects->items + subjects->count;
         subject++) {
        has_libc |= subject->kind == SUBJECT_LIBC;
        has_file |= subject->kind == SUBJECT_FILE;
        subject->m32 = typed->m32 && subject->kind == SUBJECT_FILE;
    }
    if (typed->m32 && !has_file)
        return fail(error, "--m32 is for mm.c or a file given to --mm");
    if (typed->libc && !has_libc && !subjects_add_named(subjects, "libc", error))
        return false;
    if (typed->floor)
        subjects_add_floor(subjects);
    return true;
}

static bool choose_settings(const struct typed *typed, struct arguments *out, struct error *error) {
    struct settings *settings = &out->settings;
    if (settings->alignment && !is_power_of_two(settings->alignment))
        return fail(error, "--align takes a power of two");
    if (!course_choose(typed->course, !names_traces(typed), &out->course, error))
        return false;
    const struct contract_test *test = NULL;
    if (typed->contract && !(test = contract_test_named(typed->contract, error)))
        return false;
    bool once = typed->once || typed->ops.count > 0 || test;
    settings->course = &out->course;
    settings->level = (unsigned)typed->level;
    settings->alignment = settings->alignment ? settings->alignment : out->course.alignment;
    settings->heap_limit = settings->heap_limit ? settings->heap_limit : out->course.heap_limit;
    settings->max_globals =
        typed->has_max_globals ? settings->max_globals : out->course.max_globals;
    settings->deadline = typed->timeout > 0 ? clock_now() + typed->timeout : 0;
    settings->twice = true;
    settings->only = test ? test->name : NULL;
    settings->contracts =
        test || (!once && (!names_traces(typed) || has_given_file(&out->subjects)));
    settings->timed = !once && settings->seconds > 0;
    if (settings->cost)
        course_score_by_cost(&out->course);
    settings->cost |= !once && out->course.speed_by == SPEED_BY_COST;
    settings->explain_all = out->presentation.verbosity >= SHOW_DETAILS;
    settings->latency = settings->timed && settings->explain_all;
    return true;
}

static bool choose_traces(const struct typed *typed, struct arguments *out, struct error *error) {
    bool ok = names_traces(typed) || suite_add_directory(&out->suite, NULL, &out->course, error);
    for (size_t i = 0; ok && i < typed->directories.count; i++)
        ok = suite_add_directory(&out->suite, typed->directories.items[i], &out->course, error);
    for (size_t i = 0; ok && i < typed->files.count; i++)
        ok = suite_add_file(&out->suite, typed->files.items[i], error);
    for (size_t i = 0; ok && i < typed->ops.count; i++)
        ok = suite_add_ops(&out->suite, typed->ops.items[i], error);
    return ok;
}

static bool check_together(const struct typed *typed, struct error *error) {
    const struct arguments *out = typed->out;
    if (typed->json && typed->csv)
        return fail(error, "choose one of --json and --csv");
    if ((typed->json || typed->csv) && (out->presentation.grader || out->presentation.autolab))
        return fail(error, "-g and -A end the table, so they cannot go with --json or --csv");
    if (typed->contract && out->suite.count > 0)
        return fail(error, "--contract runs that test alone, with no trace");
    if (typed->floor && !out->settings.timed)
        return fail(error, "--floor can only be timed");
    if (out->debugging && (out->subjects.count > 1 || out->suite.count > 1))
        return fail(error, "--gdb takes one allocator and one trace");
    if (out->debugging && out->presentation.html)
        return fail(error, "--gdb makes no report, so it cannot go with --html");
    return outputs_check(out, error);
}

bool arguments_read(int argc, char **argv, struct arguments *out, int *status) {
    *out = (struct arguments){.course = OUR_COURSE,
                              .settings = {.seconds = USUAL_SECONDS, .command = argv[0]},
                              .presentation.verbosity = SHOW_TABLE};
    struct typed typed = {.out = out, .level = 1};
    struct error error;
    bool ok = parse(argc, argv, &typed, status);
    if (ok && typed.version) {
        puts("malloclab " MALLOCLAB_VERSION);
        *status = STATUS_OK;
        ok = false;
    }
    if (ok &&
        !(choose_subjects(&typed, &out->subjects, &error) && choose_settings(&typed, out, &error) &&
          baseline_read(&out->presentation.baseline, &error) &&
          choose_traces(&typed, out, &error) && check_together(&typed, &error))) {
        *status = (int)complain(&error);
        ok = false;
    }
    out->presentation.format = typed.json ? FORMAT_JSON : typed.csv ? FORMAT_CSV : FORMAT_TEXT;
    strings_free(&typed.files);
    strings_free(&typed.directories);
    strings_free(&typed.ops);
    return ok;
}

void arguments_free(struct arguments *arguments) {
    subjects_free(&arguments->subjects);
    suite_free(&arguments->suite);
    course_free(&arguments->course);
    json_free(&arguments->presentation.baseline.root);
}
