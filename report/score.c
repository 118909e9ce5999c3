/* The score, in the lines that the handouts' grading scripts parse. */
#include <math.h>

#include "report/prose.h"
#include "report/report.h"

static double or_zero(double figure) {
    return isfinite(figure) ? figure : 0;
}

static void print_holdout(FILE *out, const struct run *run) {
    const struct holdout *holdout = &run->holdout;
    fprintf(out, "Hidden: %zu of %zu variants valid", holdout->count - holdout->failed,
            holdout->count);
    if (isfinite(holdout->util))
        fprintf(out, ", utilization %.1f%% (public %.1f%%)", 100 * holdout->util,
                100 * run->totals.util);
    if (isfinite(holdout->score))
        fprintf(out, ", score %.1f (gap %.1f)", holdout->score, run->score.total - holdout->score);
    putc('\n', out);
    if (holdout->stands_out)
        print_prose(out, "",
                    "It does clearly worse on the variants, as an allocator does that is "
                    "tuned to the public traces.");
}

void print_score(FILE *out, const struct run *run, const struct settings *settings) {
    const struct score *score = &run->score;
    if (settings->holdout && run->holdout.count > 0)
        print_holdout(out, run);
    if (score->credit == 0) {
        fprintf(out, "Terminated with %zu errors\n", run->errors);
        return;
    }
    if (!run->valid)
        fprintf(out, "Partial credit: %.0f%% of the score, after %zu errors\n", 100 * score->credit,
                run->errors);
    if (isfinite(score->total))
        fprintf(out, "Perf index = %.0f (util) + %.0f (thru) = %.0f/100\n",
                score->credit * score->util, score->credit * score->thru, score->total);
    else if (run->valid)
        fputs("Correct. There is no score, since speed was not measured.\n", out);
}

void print_grader_lines(FILE *out, const struct run *run) {
    fprintf(out, "correct:%zu\nperfidx:%.0f\n", run->totals.valid_count, or_zero(run->score.total));
}

void print_autolab_figures(FILE *out, double score, double kops, double util) {
    fprintf(out,
            "{\"scores\": {\"Autograded Score\": %.1f}, \"scoreboard\": [%.1f, 0, %.0f, %.1f]}\n",
            or_zero(score), or_zero(score), or_zero(kops), or_zero(100 * util));
}

void print_autolab_line(FILE *out, const struct run *run) {
    double counts = run->score.credit > 0;
    print_autolab_figures(out, run->score.total, counts * run->totals.kops,
                          counts * run->totals.util);
}
