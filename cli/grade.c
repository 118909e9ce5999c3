/* mlab grade: a whole class, or one submission for a grading platform. */
#include <stdlib.h>
#include <string.h>

#include "base/cleanup.h"
#include "base/files.h"
#include "base/platform.h"
#include "cli/command.h"
#include "grade/batch.h"
#include "grade/feedback.h"
#include "grade/sheet.h"

enum { MOST_JOBS = 256, LONGEST_DIAGNOSIS = 256 << 20 };

struct grading {
    struct rubric rubric;
    struct batch_options batch;
    bool json, csv, gradescope, autolab;
    struct roster roster;
};

/* ---- One submission ---- */

static bool print_feedback(const struct grading *grading, const char *folder, struct error *error) {
    const struct submission *submission = grading->roster.items;
    size_t length;
    char *path = xformat("%s/%s.txt", folder, submission->name);
    char *diagnosis = read_file(path, LONGEST_DIAGNOSIS, &length, error);
    free(path);
    if (!diagnosis)
        return false;
    (grading->autolab ? feedback_for_autolab : feedback_for_gradescope)(stdout, submission,
                                                                        diagnosis);
    free(diagnosis);
    return true;
}

/* A platform takes any other exit status for a fault of the grader's. */
static enum status grade_one(struct grading *grading, const char *directory) {
    struct error error;
    char *folder = scratch_path("feedback", &error);
    bool ok = folder && roster_add_one(&grading->roster, directory, &error) &&
              batch_run(&grading->roster, &grading->rubric,
                        &(struct batch_options){.jobs = 1, .out = folder}, &error) &&
              print_feedback(grading, folder, &error);
    free(folder);
    return ok ? STATUS_OK : complain(&error);
}

/* ---- A class ---- */

/* The traces and the results may well be kept among the submissions. */
static bool find_class(struct grading *grading, const char *directory, struct error *error) {
    struct strings not_these = {0};
    char *traces = path_directory(grading->rubric.suite.traces[0].name);
    strings_add(&not_these, "%s", traces);
    if (grading->batch.out)
        strings_add(&not_these, "%s", grading->batch.out);
    bool ok = roster_add_class(&grading->roster, directory, &not_these, error);
    strings_free(&not_these);
    free(traces);
    return ok;
}

static void print_sheet(FILE *out, const struct grading *grading, bool json, bool csv) {
    if (json)
        sheet_print_json(out, &grading->roster, &grading->rubric);
    else if (csv)
        sheet_print_csv(out, &grading->roster);
    else
        sheet_print_table(out, &grading->roster, &grading->rubric);
}

static bool save_sheet(const struct grading *grading, bool json, struct error *error) {
    char *path = path_join(grading->batch.out, json ? "grades.json" : "grades.csv");
    struct outfile out;
    bool opened = outfile_open(&out, path, error);
    free(path);
    if (opened)
        print_sheet(out.stream, grading, json, !json);
    return opened && outfile_commit(&out, error);
}

static void warn_of_ungraded(const struct roster *roster) {
    size_t count = 0;
    for (size_t i = 0; i < roster->count; i++)
        count += roster->items[i].mark.kind && strcmp(roster->items[i].mark.kind, "driver") == 0;
    if (count > 0)
        say("the driver itself failed on %zu of %zu, which may be this machine's fault. "
            "The same command tries them again",
            count, roster->count);
}

static enum status grade_class(struct grading *grading, const char *directory) {
    struct error error;
    grading->batch.html = grading->batch.out != NULL;
    if (!find_class(grading, directory, &error) ||
        !batch_run(&grading->roster, &grading->rubric, &grading->batch, &error))
        return complain(&error);
    sheet_sort(&grading->roster);
    print_sheet(stdout, grading, grading->json, grading->csv);
    fflush(stdout); /* so that the warning is the last thing seen */
    warn_of_ungraded(&grading->roster);
    if (grading->batch.out &&
        !(save_sheet(grading, true, &error) && save_sheet(grading, false, &error)))
        return complain(&error);
    for (size_t i = 0; i < grading->roster.count; i++)
        if (grading->roster.items[i].mark.kind)
            return STATUS_FAILED;
    return STATUS_OK;
}

static enum status grade(struct grading *grading, const struct strings *operands) {
    bool alone = grading->gradescope || grading->autolab;
    struct error error;
    if (operands->count != 1)
        return usage_error("name one folder of submissions");
    if (grading->json + grading->csv + grading->gradescope + grading->autolab > 1)
        return usage_error("choose one of --json, --csv, --gradescope and --autolab");
    if (alone && grading->batch.out)
        return usage_error("--out is for a class, not for a platform's one submission");
    if (!rubric_open(&grading->rubric, &error))
        return complain(&error);
    return (alone ? grade_one : grade_class)(grading, operands->items[0]);
}

static int run(int argc, char **argv) {
    struct grading grading = {.rubric = USUAL_RUBRIC,
                              .batch = {.jobs = platform_cpu_count(), .lasting = true}};
    const struct option_spec options[] = {
        RUBRIC_OPTIONS(&grading.rubric),
        {'j', "jobs", "N", "compile and check so many at once (one for each CPU)",
         .count = &grading.batch.jobs, .min = 1, .max = MOST_JOBS},
        {0, "fresh", NULL, "use no result of an earlier run", .flag = &grading.batch.fresh},
        {0, "json", NULL, "print JSON in place of the table", .flag = &grading.json},
        {0, "csv", NULL, "print CSV in place of the table", .flag = &grading.csv},
        {'o', "out", "DIR", "write each one's diagnosis and HTML report here",
         .text = &grading.batch.out},
        {0, "gradescope", NULL, "DIR is one submission; print its results.json",
         .flag = &grading.gradescope},
        {0, "autolab", NULL, "DIR is one submission; print feedback for Autolab",
         .flag = &grading.autolab},
        {0},
    };
    const struct command_line line = {
        .usage = "mlab grade DIR [options]",
        .about = "Grades each NAME.c in DIR, and each folder NAME with an mm.c somewhere in it.\n"
                 "After Ctrl-C, the same command goes on from where it was.\n\n"
                 "This is no sandbox: submissions run with your rights, in the checker's process.\n"
                 "docs/teachers.md shows how to grade in a container.",
        .examples = "mlab grade handins\n"
                    "mlab grade handins --cost --holdout 4711 --out feedback\n"
                    "mlab grade handins --course classic -t old/traces --csv >grades.csv",
        .options = options,
    };
    struct strings operands = {0};
    int status;
    if (options_parse(&line, argc, argv, &operands, &status))
        status = (int)grade(&grading, &operands);
    roster_free(&grading.roster);
    rubric_free(&grading.rubric);
    strings_free(&operands);
    return status;
}

const struct command grade_command = {"grade a whole class", run};
