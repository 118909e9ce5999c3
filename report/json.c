/* Results as JSON. docs/mdriver.md has the format; a field, once there, keeps its meaning. */
#include <math.h>

#include "base/version.h"
#include "driver/course.h"
#include "report/machine.h"
#include "report/report.h"

enum { FORMAT_VERSION = 1 };

static void put_count_or_null(struct json_writer *json, const char *key, uint64_t count,
                              bool known) {
    if (known)
        json_put_count(json, key, count);
    else
        json_put_null(json, key);
}

static void put_space(struct json_writer *json, const struct trace *trace,
                      const struct space *space) {
    if (!space->known)
        return;
    json_begin_object(json, "space");
    json_put_count(json, "heap", space->heap);
    json_put_count(json, "live", space->live);
    json_put_count(json, "overhead", space->overhead);
    json_put_count(json, "holes", space->holes);
    json_put_count(json, "top", space->top);
    if (space->missed_op != NO_OP) {
        json_begin_object(json, "missed_gap");
        json_put_count(json, "line", trace->lines[space->missed_op]);
        json_put_count(json, "offset", space->gap_offset);
        json_put_count(json, "size", space->gap_size);
        json_end_object(json);
    }
    json_end_object(json);
}

static void put_failure(struct json_writer *json, const char *key, const struct failure *failure) {
    if (!failure) {
        json_put_null(json, key);
        return;
    }
    json_begin_object(json, key);
    json_put_string(json, "kind", failure_kind_name(failure->kind));
    json_put_string(json, "test", failure->test);
    json_put_string(json, "rule", failure->rule);
    put_count_or_null(json, "line", failure_line(failure), failure->op != NO_OP);
    json_put_string(json, "op",
                    failure->op == NO_OP ? NULL : trace_op_text(failure->trace, failure->op).text);
    json_put_string(json, "message", failure->message);
    json_put_string(json, "source", failure->culprit.source);
    json_put_string(json, "function", failure->culprit.function);
    json_put_string(json, "code", failure->culprit.text);
    json_put_string(json, "blame", failure->culprit.deed);
    json_put_strings(json, "callers", &failure->culprit.called);
    json_put_strings(json, "notes", &failure->notes);
    if (failure->repro.count > 0)
        json_put_strings(json, "repro", &failure->repro);
    else
        json_put_null(json, "repro");
    json_put_string(json, "rerun", failure->rerun);
    json_put_string(json, "gdb", failure->debug);
    json_put_bool(json, "repeat", failure->same_as != NULL);
    put_space(json, failure->trace, &failure->space);
    json_end_object(json);
}

static void put_failures(struct json_writer *json, const char *key,
                         const struct failures *failures) {
    json_begin_array(json, key);
    for (size_t i = 0; i < failures->count; i++)
        put_failure(json, NULL, failures->items[i]);
    json_end_array(json);
}

static void put_latency(struct json_writer *json, double p50, double p999, double worst) {
    if (isnan(p50))
        return;
    json_begin_object(json, "latency_ns");
    json_put_real(json, "p50", p50);
    json_put_real(json, "p99_9", p999);
    json_put_real(json, "worst", worst);
    json_end_object(json);
}

static void put_trace(struct json_writer *json, const struct trace_result *result) {
    bool valid = result->validity == VALID;
    json_begin_object(json, NULL);
    json_put_string(json, "trace", result->trace->name);
    if (result->validity == UNFINISHED)
        json_put_null(json, "valid");
    else
        json_put_bool(json, "valid", valid);
    json_put_string(json, "weight", WEIGHT_NAMES[result->trace->weight]);
    json_put_count(json, "ops", result->trace->op_count);
    put_count_or_null(json, "peak_payload", result->peak_payload, result->validity != UNFINISHED);
    put_count_or_null(json, "heap_bytes", result->heap_bytes, valid);
    json_put_real(json, "util", result->util);
    json_put_real(json, "util_limit", result->util_limit);
    json_put_real(json, "secs", result->secs);
    json_put_real(json, "kops", kops_of(result));
    json_put_real(json, "spread", result->spread);
    json_put_real(json, "over_libc", result->libc_secs / result->secs);
    json_put_real(json, "libc_spread", result->libc_spread);
    json_put_real(json, "cost", result->cost);
    put_latency(json, result->p50, result->p999, result->worst);
    put_space(json, result->trace, &result->space);
    put_failure(json, "failure", result->failure);
    json_end_object(json);
}

static void put_holdout(struct json_writer *json, const struct run *run) {
    const struct holdout *holdout = &run->holdout;
    if (holdout->count == 0)
        return;
    json_begin_object(json, "holdout");
    json_put_count(json, "variants", holdout->count);
    json_put_count(json, "failed", holdout->failed);
    json_put_real(json, "util", holdout->util);
    json_put_real(json, "util_gap", run->totals.util - holdout->util);
    json_put_real(json, "tuned_loss", holdout->tuned_loss);
    json_put_real(json, "score", holdout->score);
    json_put_real(json, "gap", run->score.total - holdout->score);
    json_put_bool(json, "stands_out", holdout->stands_out);
    put_failure(json, "failure", holdout->failure);
    json_end_object(json);
}

/* Means over only some of the traces would pass for means over all. */
static void put_totals(struct json_writer *json, const struct run *run) {
    const struct totals *totals = &run->totals;
    double counts = run->score.credit > 0 || totals->valid_count == totals->count ? 1 : NAN;
    json_put_real(json, "util", counts * totals->util);
    json_put_real(json, "util_limit", counts * totals->util_limit);
    json_put_real(json, "kops", counts * totals->kops);
    json_put_real(json, "over_libc", counts * totals->over_libc);
    json_put_real(json, "spread", counts * totals->spread);
    json_put_real(json, "cost", counts * totals->cost);
    put_latency(json, counts * totals->p50, totals->p999, totals->worst);
    json_put_real(json, "score", run->score.total);
    json_put_real(json, "score_util", run->score.credit * run->score.util);
    json_put_real(json, "score_thru", run->score.credit * run->score.thru);
}

static void put_run(struct json_writer *json, const struct run *run) {
    const struct subject *subject = run->subject;
    json_begin_object(json, NULL);
    json_put_string(json, "allocator", subject->name);
    json_put_bool(json, "valid", run->valid);
    json_put_count(json, "errors", run->errors);
    json_put_string(json, "lab", subject->lab ? subject->lab->name : NULL);
    put_count_or_null(json, "alignment", run->alignment, run->alignment > 0);
    json_put_count(json, "bits", subject->m32 ? 32 : 8 * sizeof(void *));
    put_totals(json, run);
    put_holdout(json, run);
    json_put_strings(json, "contract_passed", &run->passed);
    put_failures(json, "failures", &run->failures);
    put_failures(json, "advice", &run->advice);
    json_put_strings(json, "notes", &run->notes);
    json_begin_array(json, "traces");
    for (const struct trace_result *result = run->traces; result->trace; result++)
        put_trace(json, result);
    json_end_array(json);
    json_end_object(json);
}

void put_results_members(struct json_writer *json, const struct results *results) {
    json_put_count(json, "format", FORMAT_VERSION);
    json_put_string(json, "version", MALLOCLAB_VERSION);
    json_put_string(json, "course", results->settings->course->name);
    json_put_count(json, "level", results->settings->level);
    json_put_bool(json, "timed_out", results->stopped != NULL);
    put_machine_json(json, "machine");
    json_begin_array(json, "runs");
    for (size_t i = 0; i < results->run_count; i++)
        put_run(json, &results->runs[i]);
    json_end_array(json);
}

char *results_json_text(const struct results *results, size_t *length) {
    char *text;
    struct json_writer json = {.out = xmemstream(&text, length)};
    json_begin_object(&json, NULL);
    put_results_members(&json, results);
    json_end_object(&json);
    fclose(json.out);
    return text;
}
