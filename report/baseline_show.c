/* The changes since a baseline, as text and as JSON. */
#include <math.h>
#include <stdlib.h>

#include "report/baseline.h"
#include "report/columns.h"
#include "report/prose.h"

static const char *const MEASURE_NAMES[MEASURES] = {"util", "speed", "cost"};
static const char *const TREND_NAMES[] = {NULL, "same", "noise", "better", "worse"};

static bool is_known(const struct run_change *run, enum measure measure) {
    return run->total.of[measure].trend != TREND_UNKNOWN;
}

static const char *validity_text(const struct trace_change *change) {
    static const char *const WORDS[] = {"-", NULL, NULL, "fixed", "BROKEN"};
    return WORDS[change->validity] ? WORDS[change->validity] : change->valid ? "yes" : "no";
}

/* Utilization moves in points, and the others in percent. Tiny changes get the digits to show. */
static char *change_text(const struct change *change, enum measure measure) {
    if (change->trend <= TREND_SAME)
        return xstrdup(change->trend == TREND_SAME ? "same" : "-");
    double amount = 100 * (measure == MEASURE_UTIL ? change->after - change->before
                                                   : change->after / change->before - 1);
    return xformat(fabs(amount) < 0.05 ? "%+.1g%s %s" : "%+.1f%s %s", amount,
                   measure == MEASURE_UTIL ? "" : "%", TREND_NAMES[change->trend]);
}

static void add_figure(struct columns *columns, double figure, enum measure measure) {
    if (measure == MEASURE_UTIL)
        columns_number(columns, 100 * figure, 1, "%");
    else
        columns_figure(columns, figure, measure == MEASURE_SPEED ? "x" : "");
}

/* A ratio is as far from 1 as its inverse, which in percent is nearer. */
static double noise_that_way(const struct change *speed) {
    return expm1(copysign(speed->noise, speed->after - speed->before));
}

static void add_row(struct columns *columns, const struct run_change *run,
                    const struct trace_change *trace) {
    columns_row(columns);
    columns_text(columns, validity_text(trace));
    for (enum measure i = MEASURE_UTIL; i < MEASURES; i++) {
        if (!is_known(run, i))
            continue;
        char *text = change_text(&trace->of[i], i);
        add_figure(columns, trace->of[i].before, i);
        add_figure(columns, trace->of[i].after, i);
        columns_text(columns, text);
        if (i == MEASURE_SPEED)
            columns_number(columns, 100 * noise_that_way(&trace->of[i]), 0, "%");
        free(text);
    }
    columns_text(columns, trace->name);
}

static void print_run(FILE *out, const char *path, const struct run_change *run, bool each_trace) {
    static const char *const HEADINGS[MEASURES] = {
        "util was,now,points", "/libc was,now,change,noise", "cost was,now,change"};
    struct columns columns = {0};
    print_prose(out, "", "\n%s against %s in %s:", run->name, run->old_name, path);
    columns_row(&columns);
    columns_text(&columns, "valid");
    for (enum measure i = MEASURE_UTIL; i < MEASURES; i++)
        strings_split(&columns.rows[0], is_known(run, i) ? HEADINGS[i] : "", ",");
    columns_text(&columns, "trace");
    for (size_t i = 0; each_trace && i < run->trace_count; i++)
        add_row(&columns, run, &run->traces[i]);
    add_row(&columns, run, &run->total);
    columns_print(&columns, out);
}

void print_changes(FILE *out, const struct changes *changes, bool each_trace) {
    bool timed = false;
    for (const struct run_change *run = changes->runs; run < changes->runs + changes->run_count;
         run++) {
        if (run->trace_count > 0)
            print_run(out, changes->path, run, each_trace);
        timed |= is_known(run, MEASURE_SPEED);
    }
    if (timed)
        print_prose(out, "",
                    "A change of speed within the noise column may be chance. Before "
                    "trusting one trace's, run again.");
    for (size_t i = 0; i < changes->notes.count; i++)
        print_prose(out, "", "%s", changes->notes.items[i]);
}

static void put_change(struct json_writer *json, const struct change *change,
                       enum measure measure) {
    json_begin_object(json, MEASURE_NAMES[measure]);
    json_put_real(json, "before", change->before);
    json_put_real(json, "after", change->after);
    json_put_real(json, "noise", measure == MEASURE_SPEED ? expm1(change->noise) : change->noise);
    json_put_string(json, "verdict", TREND_NAMES[change->trend]);
    json_end_object(json);
}

static void put_figures(struct json_writer *json, const struct trace_change *change) {
    json_put_string(json, "validity", TREND_NAMES[change->validity]);
    for (enum measure i = MEASURE_UTIL; i < MEASURES; i++)
        put_change(json, &change->of[i], i);
}

static void put_run(struct json_writer *json, const struct run_change *run) {
    json_begin_object(json, NULL);
    json_put_string(json, "allocator", run->name);
    json_put_string(json, "against", run->old_name);
    put_figures(json, &run->total);
    json_begin_array(json, "traces");
    for (size_t i = 0; i < run->trace_count; i++) {
        json_begin_object(json, NULL);
        json_put_string(json, "trace", run->traces[i].name);
        put_figures(json, &run->traces[i]);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

void put_changes_json(struct json_writer *json, const char *key, const struct changes *changes) {
    json_begin_object(json, key);
    json_put_string(json, "file", changes->path);
    json_put_bool(json, "same_machine", changes->same_machine);
    json_put_strings(json, "notes", &changes->notes);
    json_begin_array(json, "runs");
    for (size_t i = 0; i < changes->run_count; i++)
        put_run(json, &changes->runs[i]);
    json_end_array(json);
    json_end_object(json);
}
