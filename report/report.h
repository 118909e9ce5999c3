/* Results as people and programs read them. Nothing here changes a result. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include <stdio.h>

#include "base/json_write.h"
#include "driver/result.h"
#include "report/baseline.h"

enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV };

enum { SHOW_SCORE, SHOW_TABLE, SHOW_DETAILS, SHOW_EVERYTHING };

struct presentation {
    enum format format;
    unsigned verbosity;
    bool grader, autolab; /* end with their lines, for the first run */
    struct baseline baseline;
    const char *json_path; /* where to write the JSON too, or NULL */
    const char *html;      /* where to write the page too, or NULL */
};

/* Prints on stdout. Beside JSON or CSV, failures are explained on stderr. */
bool report(const struct results *results, const struct presentation *presentation,
            struct error *error);

/* ---- Its parts ---- */

/* table.c */
void print_run_table(FILE *out, const struct run *run, const struct settings *settings,
                     bool details);

/* comparison.c */
void print_comparison(FILE *out, const struct results *results);

/* findings.c: each cause of failure, advice, and notes. */
void print_findings(FILE *out, const struct run *run);
bool has_findings(const struct run *run);

/* space.c */
void print_space(FILE *out, const struct subject *subject, const struct trace *trace,
                 const struct space *space);
void print_space_table(FILE *out, const struct run *run);

/* score.c */
void print_score(FILE *out, const struct run *run, const struct settings *settings);
void print_grader_lines(FILE *out, const struct run *run);
void print_autolab_figures(FILE *out, double score, double kops, double util);
void print_autolab_line(FILE *out, const struct run *run);

/* json.c and csv.c */
char *results_json_text(const struct results *results, size_t *length); /* to be freed */
void put_results_members(struct json_writer *json, const struct results *results);
void print_csv(FILE *out, const struct results *results);

#endif
