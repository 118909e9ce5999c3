/* Several allocators in one table, the best score first. */
#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "report/columns.h"
#include "report/report.h"

static bool is_floor(const struct run *run) {
    return run->subject->kind == SUBJECT_FLOOR;
}

static double rank_of(const struct run *run) {
    if (is_floor(run) || !run->valid)
        return is_floor(run) ? -2 : -1;
    return isfinite(run->score.total) ? run->score.total : fmax(run->totals.util, 0);
}

static int by_rank(const void *a, const void *b) {
    const struct run *one = *(const struct run *const *)a, *other = *(const struct run *const *)b;
    double difference = rank_of(other) - rank_of(one);
    return difference != 0 ? (difference > 0) - (difference < 0) : (one > other) - (one < other);
}

/* Among the valid runs of this kind, or of any for -1, leaving one out. */
static const struct run *fastest(const struct results *results, int kind, const struct run *but) {
    const struct run *best = NULL;
    for (const struct run *run = results->runs; run < results->runs + results->run_count; run++)
        if (run != but && run->valid && !is_floor(run) &&
            (kind < 0 || (int)run->subject->kind == kind) &&
            run->totals.over_libc > (best ? best->totals.over_libc : 0))
            best = run;
    return best;
}

static void add_headings(struct columns *columns, const struct settings *settings, bool has_peer) {
    columns_row(columns);
    struct strings *row = &columns->rows[0];
    strings_split(row, "allocator,valid,util,limit,Kops,/libc", ",");
    strings_split(row, has_peer ? "/best lib,spread" : "spread", ",");
    strings_split(row, settings->cost ? "cost" : "", ",");
    strings_split(row, settings->latency ? "p50 ns,p99.9,worst" : "", ",");
    strings_split(row, settings->holdout ? "score,hidden" : "score", ",");
}

static void add_run(struct columns *columns, const struct run *run, const struct settings *settings,
                    const struct run *peer) {
    const struct totals *totals = &run->totals;
    columns_row(columns);
    columns_text(columns, run->subject->name);
    columns_text(columns, is_floor(run) ? "-" : run->valid ? "yes" : "no");
    columns_number(columns, 100 * totals->util, 1, "%");
    columns_number(columns, 100 * totals->util_limit, 1, "%");
    columns_number(columns, totals->kops, 0, "");
    columns_figure(columns, totals->over_libc, "x");
    if (peer)
        columns_figure(columns, totals->over_libc / peer->totals.over_libc, "x");
    columns_number(columns, 100 * totals->spread, 0, "%");
    if (settings->cost)
        columns_number(columns, totals->cost, 1, "");
    if (settings->latency) {
        columns_number(columns, totals->p50, 0, "");
        columns_number(columns, totals->p999, 0, "");
        columns_number(columns, totals->worst, 0, "");
    }
    columns_number(columns, is_floor(run) ? NAN : run->score.total, 1, "");
    if (settings->holdout)
        columns_number(columns, run->holdout.score, 1, "");
}

static void print_closing_ratio(FILE *out, const struct results *results) {
    const struct run *first = fastest(results, -1, NULL), *second = fastest(results, -1, first);
    if (!first || !second)
        return;
    double ratio = first->totals.over_libc / second->totals.over_libc;
    put_visible(out, first->subject->name);
    fprintf(out, " ran %.2f +/- %.2f times as fast as ", ratio,
            ratio * fmax(first->totals.spread, second->totals.spread) / 2);
    put_visible(out, second->subject->name);
    fputs(results->run_count > 2 ? ", the next fastest.\n" : ".\n", out);
}

void print_comparison(FILE *out, const struct results *results) {
    const struct run **ranked = xcalloc(results->run_count, sizeof(const struct run *));
    for (size_t i = 0; i < results->run_count; i++)
        ranked[i] = &results->runs[i];
    qsort(ranked, results->run_count, sizeof(const struct run *), by_rank);
    const struct run *peer = fastest(results, SUBJECT_LIBRARY, NULL);
    struct columns columns = {.first_left = true};
    add_headings(&columns, results->settings, peer != NULL);
    for (size_t i = 0; i < results->run_count; i++)
        add_run(&columns, ranked[i], results->settings, peer);
    columns_print(&columns, out);
    print_closing_ratio(out, results);
    free(ranked);
}
