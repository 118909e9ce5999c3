#include "report/baseline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/number.h"

/* Two runs of one allocator differ in speed by more than their samples spread. One part of that
 * is common to all traces, and another averages out over them. Both are log ratios. */
static const double COMMON_NOISE = 0.05, TRACE_NOISE = 0.05;

/* A library's pages lie elsewhere in each run. */
static const double LIBRARY_UTIL_NOISE = 0.01;

static const double ROUNDING = 1e-7; /* JSON has eight digits */

/* ---- The file ---- */

static bool is_run(const struct json *run) {
    const struct json *traces = json_get(run, "traces");
    for (size_t i = 0; i < traces->count; i++)
        if (!json_text(&traces->items[i], "trace"))
            return false;
    return json_text(run, "allocator") && traces->type == JSON_ARRAY;
}

bool baseline_check(const struct baseline *baseline, struct error *error) {
    const struct json *runs = json_get(&baseline->root, "runs");
    double format = json_number(&baseline->root, "format");
    if (format > 1)
        return fail(error, "%s is in format %g, and this mdriver reads format 1", baseline->path,
                    format);
    bool good = format == 1 && runs->type == JSON_ARRAY && runs->count > 0;
    for (size_t i = 0; good && i < runs->count; i++)
        good = is_run(&runs->items[i]);
    return good || fail(error, "%s is not what mdriver --json prints", baseline->path);
}

bool baseline_read(struct baseline *baseline, struct error *error) {
    return !baseline->path ||
           (json_read(baseline->path, &baseline->root, error) && baseline_check(baseline, error));
}

/* ---- Pairing ---- */

/* A trace's length and peak tell whether a name still stands for it. Runs have neither. */
static bool could_be_same(const struct json *one, const struct json *other) {
    return !(fabs(json_number(one, "ops") - json_number(other, "ops")) > 0) &&
           !(fabs(json_number(one, "peak_payload") - json_number(other, "peak_payload")) > 0);
}

/* For each new item, its old one or NULL: first by the whole name, then by the file's alone. */
static const struct json **pair(const struct json *olds, const struct json *news, const char *key) {
    const struct json **partners = xcalloc(news->count, sizeof(const struct json *));
    bool *taken = xcalloc(olds->count, sizeof *taken);
    for (int loose = 0; loose < 2; loose++) {
        for (size_t i = 0; i < news->count; i++) {
            const char *name = json_text(&news->items[i], key);
            for (size_t j = 0; !partners[i] && j < olds->count; j++) {
                const char *old = json_text(&olds->items[j], key);
                if (taken[j] ||
                    strcmp(loose ? path_name(name) : name, loose ? path_name(old) : old) != 0 ||
                    !could_be_same(&olds->items[j], &news->items[i]))
                    continue;
                partners[i] = &olds->items[j];
                taken[j] = true;
            }
        }
    }
    free(taken);
    return partners;
}

/* The only run, not counting libc and the floor beside it; or NULL. */
static const struct json *sole_run(const struct json *runs) {
    const struct json *sole = NULL;
    for (const struct json *run = runs->items; run < runs->items + runs->count; run++) {
        const char *name = json_text(run, "allocator");
        if (runs->count > 1 && (strcmp(name, "libc") == 0 || strcmp(name, "floor") == 0))
            continue;
        if (sole)
            return NULL;
        sole = run;
    }
    return sole;
}

/* ---- Judging ---- */

static void judge(struct change *change, enum measure measure) {
    double gain = measure == MEASURE_UTIL ? change->after - change->before
                                          : log(change->after / change->before);
    if (!isfinite(gain))
        *change = (struct change){NAN, NAN, NAN, TREND_UNKNOWN};
    else if (fabs(gain) <= ROUNDING)
        change->trend = TREND_SAME;
    else if (fabs(gain) <= change->noise)
        change->trend = TREND_NOISE;
    else
        change->trend = (gain > 0) == (measure != MEASURE_COST) ? TREND_BETTER : TREND_WORSE;
}

static double variance_of(const struct json *trace) {
    return pow(fmax(json_number(trace, "spread"), 0), 2) +
           pow(fmax(json_number(trace, "libc_spread"), 0), 2);
}

static struct trace_change compare_validity(const char *name, const struct json *old,
                                            const struct json *new) {
    const struct json *before = json_get(old, "valid"), *after = json_get(new, "valid");
    struct trace_change change = {.name = name, .valid = after->truth};
    if (before->type == JSON_BOOL && after->type == JSON_BOOL)
        change.validity = before->truth == after->truth ? TREND_SAME
                          : after->truth                ? TREND_BETTER
                                                        : TREND_WORSE;
    return change;
}

static struct trace_change compare_trace(const struct json *old, const struct json *new,
                                         double util_noise) {
    static const char *const KEYS[MEASURES] = {"util", "over_libc", "cost"};
    double noise[MEASURES] = {util_noise, COMMON_NOISE + TRACE_NOISE +
                                              sqrt(variance_of(old) + variance_of(new))};
    struct trace_change change = compare_validity(json_text(new, "trace"), old, new);
    for (enum measure i = MEASURE_UTIL; i < MEASURES; i++) {
        change.of[i] = (struct change){.before = json_number(old, KEYS[i]),
                                       .after = json_number(new, KEYS[i]),
                                       .noise = noise[i]};
        judge(&change.of[i], i);
    }
    return change;
}

/* Over the traces that have the figure on both sides: a mean of utilization, and otherwise a
 * geometric mean. */
static struct change total_of(const struct run_change *run, enum measure measure) {
    bool plain = measure == MEASURE_UTIL;
    double before = 0, after = 0, variance = 0, noise = 0, count = 0;
    for (size_t i = 0; i < run->trace_count; i++) {
        const struct change *change = &run->traces[i].of[measure];
        if (change->trend == TREND_UNKNOWN)
            continue;
        before += plain ? change->before : log(change->before);
        after += plain ? change->after : log(change->after);
        variance += pow(change->noise - COMMON_NOISE, 2);
        noise = change->noise;
        count++;
    }
    double unknown = count > 0 ? 0 : NAN;
    count = fmax(count, 1);
    struct change total = {.before = unknown + (plain ? before / count : exp(before / count)),
                           .after = plain ? after / count : exp(after / count),
                           .noise = measure == MEASURE_SPEED ? COMMON_NOISE + sqrt(variance) / count
                                                             : noise};
    judge(&total, measure);
    return total;
}

/* ---- Notes ---- */

static char *fact_text(const struct json *object, const char *key) {
    double number = json_number(object, key);
    if (number >= 0 && number < 0x1p63)
        return xstrdup((number < 4096 ? count_text : bytes_text)((uint64_t)number).text);
    return xstrdup(json_text(object, key) ? json_text(object, key) : "unknown");
}

/* Returns whether the fact differs. */
static bool note_difference(struct changes *changes, const struct json *old, const struct json *new,
                            const char *key, const char *effect) {
    char *before = fact_text(old, key), *after = fact_text(new, key);
    bool differs = strcmp(before, after) != 0;
    if (differs)
        strings_add(&changes->notes, "The %s was %s, and is %s%s.", key, before, after, effect);
    free(before);
    free(after);
    return differs;
}

static void compare_machines(struct changes *changes, const struct json *old,
                             const struct json *new) {
    static const char *const HARDWARE[] = {"cpu", "architecture", "l1d", "l1i", "l2", "l3"};
    if (old->type != JSON_OBJECT) {
        strings_add(&changes->notes, "The baseline does not say what machine it is from.");
        return;
    }
    bool differs = false;
    for (size_t i = 0; i < COUNT_OF(HARDWARE); i++)
        differs |= note_difference(changes, old, new, HARDWARE[i], "");
    if (differs)
        strings_add(&changes->notes, "Speed over libc's leaves out how fast each machine is, but "
                                     "one may still suit an allocator better than the other.");
    differs |= note_difference(changes, old, new, "compiler", ": that can move speed and cost");
    differs |= note_difference(changes, old, new, "libc", ": speed is set against another malloc");
    changes->same_machine = !differs;
}

static void compare_run(struct changes *changes, const struct json *old, const struct json *new) {
    const struct json *olds = json_get(old, "traces"), *news = json_get(new, "traces");
    const struct json **partners = pair(olds, news, "trace");
    struct run_change run = {.name = json_text(new, "allocator"),
                             .old_name = json_text(old, "allocator"),
                             .total = compare_validity("total", old, new)};
    double util_noise = json_text(old, "lab") && json_text(new, "lab") ? 0 : LIBRARY_UTIL_NOISE;
    for (size_t i = 0; i < news->count; i++) {
        if (partners[i])
            PUSH(run.traces, run.trace_count,
                 compare_trace(partners[i], &news->items[i], util_noise));
    }
    free(partners);
    for (enum measure i = MEASURE_UTIL; i < MEASURES; i++)
        run.total.of[i] = total_of(&run, i);
    if (run.trace_count < news->count || run.trace_count < olds->count) {
        run.total.validity = TREND_UNKNOWN;
        strings_add(&changes->notes,
                    "For %s, %zu of these traces and %zu of the baseline's are left out: the other "
                    "side has none of the same name and contents.",
                    run.name, news->count - run.trace_count, olds->count - run.trace_count);
    }
    note_difference(changes, old, new, "alignment", ": that moves utilization");
    note_difference(changes, old, new, "bits", ": that moves utilization");
    PUSH(changes->runs, changes->run_count, run);
}

struct changes changes_find(const struct baseline *baseline, const struct json *now) {
    const struct json *olds = json_get(&baseline->root, "runs"), *news = json_get(now, "runs");
    const struct json **partners = pair(olds, news, "allocator");
    struct changes changes = {.path = baseline->path};
    compare_machines(&changes, json_get(&baseline->root, "machine"), json_get(now, "machine"));
    for (size_t i = 0; i < news->count; i++) {
        const struct json *new = &news->items[i];
        const struct json *old =
            partners[i] || new != sole_run(news) ? partners[i] : sole_run(olds);
        if (old)
            compare_run(&changes, old, new);
        else
            strings_add(&changes.notes, "The baseline has no run of %s.",
                        json_text(new, "allocator"));
    }
    free(partners);
    return changes;
}

void changes_free(struct changes *changes) {
    for (size_t i = 0; i < changes->run_count; i++)
        free(changes->runs[i].traces);
    free(changes->runs);
    strings_free(&changes->notes);
}
