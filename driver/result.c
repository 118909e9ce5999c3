#include "driver/result.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"

const char *failure_kind_name(enum failure_kind kind) {
    static const char *const NAMES[FAIL_KINDS] = {
        [FAIL_NONE] = "none",       [FAIL_RESOURCES] = "resources",
        [FAIL_COMPILE] = "compile", [FAIL_LOAD] = "compile",
        [FAIL_MISSING] = "missing", [FAIL_INIT] = "init",
        [FAIL_BOUNDS] = "bounds",   [FAIL_OUT_OF_MEMORY] = "out-of-memory",
        [FAIL_OVERLAP] = "overlap", [FAIL_ALIGNMENT] = "alignment",
        [FAIL_PAYLOAD] = "payload", [FAIL_REALLOC] = "realloc",
        [FAIL_CALLOC] = "calloc",   [FAIL_PAST_BREAK] = "past-break",
        [FAIL_CRASH] = "crash",     [FAIL_CHECKHEAP] = "checkheap",
        [FAIL_EXIT] = "exit",       [FAIL_TIMEOUT] = "timeout",
        [FAIL_RULE] = "rule"};
    return NAMES[kind];
}

uint32_t failure_line(const struct failure *failure) {
    return failure->op == NO_OP ? 0 : failure->trace->lines[failure->op];
}

void culprit_free(struct culprit *culprit) {
    free(culprit->deed);
    free(culprit->source);
    free(culprit->function);
    free(culprit->text);
    strings_free(&culprit->called);
    *culprit = (struct culprit){0};
}

void failure_free(struct failure *failure) {
    if (!failure)
        return;
    culprit_free(&failure->culprit);
    strings_free(&failure->notes);
    strings_free(&failure->repro);
    free(failure->message);
    free(failure->rerun);
    free(failure->debug);
    free(failure);
}

static uint64_t ops_before(const struct failure *failure) {
    uint64_t ops = failure->op == NO_OP ? 0 : failure->op;
    return ops + (failure->outcome.progress.pass == PASS_FIRST ? 0 : failure->trace->op_count);
}

/* They all point into one array of traces. */
static int by_earliness(const void *a, const void *b) {
    const struct failure *one = *(struct failure *const *)a, *other = *(struct failure *const *)b;
    int order = compare_u64(&(uint64_t){ops_before(one)}, &(uint64_t){ops_before(other)});
    return order ? order : (one->trace > other->trace) - (one->trace < other->trace);
}

static void add_own_failures(struct failures *all, const struct run *run, bool of_tests) {
    for (size_t i = 0; i < run->failures.count; i++)
        if ((run->failures.items[i]->test != NULL) == of_tests)
            PUSH(all->items, all->count, run->failures.items[i]);
}

struct failures run_failures(const struct run *run) {
    struct failures all = {0};
    add_own_failures(&all, run, false);
    size_t first = all.count;
    for (const struct trace_result *result = run->traces; result->trace; result++)
        if (result->failure)
            PUSH(all.items, all.count, result->failure);
    if (all.count > first)
        qsort(all.items + first, all.count - first, sizeof(struct failure *), by_earliness);
    add_own_failures(&all, run, true);
    if (run->holdout.failure)
        PUSH(all.items, all.count, run->holdout.failure);
    return all;
}

double kops_of(const struct trace_result *result) {
    return result->trace->op_count / result->secs / 1000;
}

void run_start(struct run *run, struct subject *subject, const struct suite *suite) {
    *run = (struct run){.subject = subject,
                        .traces = xcalloc(suite->count + 1, sizeof *run->traces),
                        .holdout = {.util = NAN, .score = NAN}};
    for (size_t i = 0; i < suite->count; i++) {
        struct trace_result *result = &run->traces[i];
        result->trace = &suite->traces[i];
        result->util = result->util_limit = result->cost = NAN;
        result->secs = result->spread = result->libc_secs = result->libc_spread = NAN;
        result->p50 = result->p999 = result->worst = NAN;
    }
}

static void failures_free(struct failures *failures) {
    for (size_t i = 0; i < failures->count; i++)
        failure_free(failures->items[i]);
    free(failures->items);
}

void run_free(struct run *run) {
    struct failures all = run_failures(run);
    failures_free(&all);
    failures_free(&run->advice);
    free(run->failures.items);
    free(run->traces);
    strings_free(&run->passed);
    strings_free(&run->notes);
    trace_free(&run->holdout.trace);
}

void results_free(struct results *results) {
    for (size_t i = 0; i < results->run_count; i++)
        run_free(&results->runs[i]);
    free(results->runs);
    free(results->stopped);
    free(results->settings);
}
