/* One allocator's table: a row for each trace, and the total. */
#include <math.h>
#include <stdlib.h>

#include "driver/score.h"
#include "report/columns.h"
#include "report/report.h"

struct layout {
    bool cost, details, latency;
};

/* What a trace's row and the total's have in common. */
struct row {
    const char *valid, *name;
    double util, limit, ops, secs, kops, cost, over_libc, spread, p50, p999, worst;
};

static void add_headings(struct columns *columns, struct layout layout) {
    columns_row(columns);
    struct strings *row = &columns->rows[0];
    strings_split(
        row, layout.details ? "valid,util,limit,ops,secs,Kops" : "valid,util,ops,secs,Kops", ",");
    strings_split(row, layout.cost ? "cost" : "", ",");
    strings_split(row, layout.latency ? "spread,/libc,p50 ns,p99.9,worst" : "", ",");
    strings_add(row, "trace");
}

/* A tiny trace takes under a microsecond, and still gets two figures. */
static void add_seconds(struct columns *columns, double secs) {
    columns_number(columns, secs, secs < 1e-5 ? 9 : 6, "");
}

static void add_row(struct columns *columns, struct layout layout, struct row row) {
    columns_row(columns);
    columns_text(columns, row.valid);
    columns_number(columns, 100 * row.util, 1, "%");
    if (layout.details)
        columns_number(columns, 100 * row.limit, 1, "%");
    columns_number(columns, row.ops, 0, "");
    add_seconds(columns, row.secs);
    columns_number(columns, row.kops, row.kops < 10 ? 2 : 0, "");
    if (layout.cost)
        columns_number(columns, row.cost, 1, "");
    if (layout.latency) {
        columns_number(columns, 100 * row.spread, 0, "%");
        columns_figure(columns, row.over_libc, "x");
        columns_number(columns, row.p50, 0, "");
        columns_number(columns, row.p999, 0, "");
        columns_number(columns, row.worst, 0, "");
    }
    columns_text(columns, row.name);
}

static char *name_with_failure(const struct trace_result *result) {
    const char *name = result->trace->name, *kind = failure_kind_name(result->failure->kind);
    unsigned long line = failure_line(result->failure);
    return line ? xformat("%s:%lu (%s)", name, line, kind) : xformat("%s (%s)", name, kind);
}

static void add_trace(struct columns *columns, struct layout layout,
                      const struct trace_result *result) {
    static const char *const VALIDITY[] = {[UNFINISHED] = "-", [VALID] = "yes", [INVALID] = "no"};
    static const char *const WEIGHT[] = {[WEIGHT_NONE] = " (not scored)",
                                         [WEIGHT_BOTH] = "",
                                         [WEIGHT_UTIL] = " (utilization only)",
                                         [WEIGHT_SPEED] = " (speed only)"};
    char *name = result->failure
                     ? name_with_failure(result)
                     : xformat("%s%s", result->trace->name, WEIGHT[result->trace->weight]);
    add_row(columns, layout,
            (struct row){VALIDITY[result->validity], name, result->util, result->util_limit,
                         result->trace->op_count, result->secs, kops_of(result), result->cost,
                         result->libc_secs / result->secs, result->spread, result->p50,
                         result->p999, result->worst});
    free(name);
}

static void add_total(struct columns *columns, struct layout layout, const struct run *run) {
    const struct totals *totals = &run->totals;
    char *valid = xformat("%zu/%zu", totals->valid_count, totals->count);
    add_row(columns, layout,
            (struct row){valid, "total", totals->util, totals->util_limit, (double)totals->ops,
                         totals->secs, totals->kops, totals->cost, totals->over_libc,
                         totals->spread, totals->p50, totals->p999, totals->worst});
    free(valid);
}

void print_run_table(FILE *out, const struct run *run, const struct settings *settings,
                     bool details) {
    struct layout layout = {settings->cost, details, details && settings->latency};
    struct columns columns = {0};
    add_headings(&columns, layout);
    for (const struct trace_result *result = run->traces; result->trace; result++)
        add_trace(&columns, layout, result);
    add_total(&columns, layout, run);
    columns_print(&columns, out);
}
