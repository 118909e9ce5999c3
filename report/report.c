/* Chooses what to show, and in what order. */
#include "report/report.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/number.h"
#include "base/text.h"
#include "driver/course.h"
#include "report/html/html.h"
#include "report/prose.h"

/* With more allocators than this, the comparison stands in for their tables. */
enum { MOST_TABLES = 3 };

static void print_title(FILE *out, const struct run *run) {
    const struct subject *subject = run->subject;
    put_colour(out, COLOUR_BOLD);
    fputs("Results for ", out);
    put_visible(out, subject->is_mm ? subject->path : subject->name);
    put_colour(out, COLOUR_PLAIN);
    if (subject->kind == SUBJECT_FILE && subject->lab)
        fprintf(out, " (written for %s; %" PRIu64 "-byte alignment%s)", subject->lab->title,
                run->alignment, subject->m32 ? "; 32-bit" : "");
    fputs(":\n", out);
}

static bool reached_traces(const struct run *run) {
    for (const struct trace_result *result = run->traces; result->trace; result++)
        if (result->validity != UNFINISHED)
            return true;
    return run->traces->trace && run->failures.count == 0;
}

static void print_contract_tests(FILE *out, const struct run *run, bool details) {
    size_t failed = 0;
    for (size_t i = 0; i < run->failures.count; i++)
        failed += run->failures.items[i]->test != NULL;
    if (run->passed.count + failed == 0)
        return;
    fprintf(out, "Contract tests: %zu passed", run->passed.count);
    if (failed > 0)
        fprintf(out, ", and %zu did not", failed);
    for (size_t i = 0; details && i < run->passed.count; i++)
        fprintf(out, "%s%s", i % 6 ? ", " : i ? ",\n  " : ". Passed:\n  ", run->passed.items[i]);
    putc('\n', out);
}

/* Without details, only a trace that wasted much has an account. */
static void print_poor_space(FILE *out, const struct run *run) {
    for (const struct trace_result *result = run->traces; result->trace; result++) {
        if (!result->space.known)
            continue;
        print_prose(out, "", "\nUtilization is poorest on %s. When its heap last grew, to %s:",
                    result->trace->name, bytes_text(result->space.heap).text);
        print_space(out, run->subject, result->trace, &result->space);
    }
}

static void print_figures(FILE *out, const struct run *run, const struct settings *settings,
                          bool details) {
    if (reached_traces(run))
        print_run_table(out, run, settings, details);
    print_contract_tests(out, run, details);
    if (details)
        print_space_table(out, run);
    else
        print_poor_space(out, run);
}

/* Scripts take the one score that they find, so libc beside an allocator shows none. */
static bool shows_score(const struct results *results, const struct run *run) {
    enum subject_kind kind = run->subject->kind;
    return kind != SUBJECT_FLOOR && (kind != SUBJECT_LIBC || results->run_count == 1);
}

static void print_run(FILE *out, const struct results *results, const struct run *run,
                      unsigned verbosity) {
    bool in_full = results->run_count <= MOST_TABLES || verbosity == SHOW_EVERYTHING;
    if (!in_full && (run->valid && run->holdout.failed == 0))
        return;
    if (verbosity > SHOW_SCORE || results->run_count > 1)
        print_title(out, run);
    if (verbosity > SHOW_SCORE && in_full)
        print_figures(out, run, results->settings, verbosity >= SHOW_DETAILS);
    if (verbosity > SHOW_SCORE || !run->valid)
        print_findings(out, run);
    if (verbosity > SHOW_SCORE && shows_score(results, run))
        putc('\n', out);
    if (shows_score(results, run))
        print_score(out, run, results->settings);
    if (results->run_count > 1)
        putc('\n', out);
}

/* Shows what has changed since the baseline, if there is one: in `json`, or else on `out`. */
static void show_changes(FILE *out, struct json_writer *json, const struct results *results,
                         const struct presentation *presentation) {
    if (!presentation->baseline.path)
        return;
    size_t length;
    char *text = results_json_text(results, &length);
    struct json now;
    json_parse(text, length, "results", &now, &(struct error){{0}});
    struct changes changes = changes_find(&presentation->baseline, &now);
    if (json)
        put_changes_json(json, "baseline", &changes);
    else
        print_changes(out, &changes, presentation->verbosity > SHOW_SCORE);
    changes_free(&changes);
    json_free(&now);
    free(text);
}

static void print_json(FILE *out, const struct results *results,
                       const struct presentation *presentation) {
    struct json_writer json = {.out = out, .indented = 4};
    json_begin_object(&json, NULL);
    put_results_members(&json, results);
    show_changes(NULL, &json, results, presentation);
    json_end_object(&json);
}

static void print_text(FILE *out, const struct results *results,
                       const struct presentation *presentation) {
    for (size_t i = 0; i < results->run_count; i++)
        print_run(out, results, &results->runs[i], presentation->verbosity);
    if (results->run_count > 1)
        print_comparison(out, results);
    show_changes(out, NULL, results, presentation);
    if (presentation->grader)
        print_grader_lines(out, &results->runs[0]);
    if (presentation->autolab)
        print_autolab_line(out, &results->runs[0]);
}

static void explain_beside_data(const struct results *results) {
    for (const struct run *run = results->runs; run < results->runs + results->run_count; run++) {
        bool of_other_lab = run->subject->lab && run->subject->lab != &LABS[LAB_OURS];
        if (has_findings(run) || of_other_lab) {
            print_title(stderr, run);
            print_findings(stderr, run);
        }
    }
}

static bool save_json(const struct results *results, const struct presentation *presentation,
                      struct error *error) {
    struct outfile out;
    if (!outfile_open(&out, presentation->json_path, error))
        return false;
    print_json(out.stream, results, presentation);
    return outfile_commit(&out, error);
}

static void print_data(const struct results *results, const struct presentation *presentation) {
    explain_beside_data(results);
    if (presentation->format == FORMAT_JSON) {
        print_json(stdout, results, presentation);
        return;
    }
    show_changes(stderr, NULL, results, presentation);
    print_csv(stdout, results);
}

bool report(const struct results *results, const struct presentation *presentation,
            struct error *error) {
    if (presentation->json_path && !save_json(results, presentation, error))
        return false;
    if (results->stopped)
        say("time ran out, with %s. What had finished is reported", results->stopped);
    if (results->suite->stands_in)
        say("these are the shipped traces, so the score is not the course's. For that, give "
            "the traces of %s with -t DIR",
            results->settings->course->name);
    if (presentation->format == FORMAT_TEXT)
        print_text(stdout, results, presentation);
    else
        print_data(results, presentation);
    fflush(stdout); /* the pictures take replays of their own */
    return !presentation->html || html_write(presentation->html, results, error);
}
