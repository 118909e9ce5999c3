#include "driver/diagnose/diagnose.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "clock.h"

enum { MOST_SHRUNK = 4 };

/* Blame for one failure; for all but the first of each kind together; and shrinking one trace. */
static const double BLAME_SECONDS = 3, FURTHER_BLAME_SECONDS = 1.5, SHRINK_SECONDS = 2.5;

/* Utilization is poor below this share of its limit, on a heap that is more than a few pages. */
static const double POOR_SHARE = 0.6;
enum { SMALLEST_TELLING_HEAP = 64 << 10 };

static double in_seconds(double seconds, const struct settings *settings) {
    double then = clock_now() + seconds;
    return settings->deadline > 0 ? fmin(then, settings->deadline) : then;
}

static bool is_replayable(const struct failure *failure) {
    return failure->trace && failure->kind != FAIL_MISSING;
}

static bool same_text(const char *one, const char *other) {
    return one && other && strcmp(one, other) == 0;
}

/* One bug shows on many traces, and often in more ways than one. A second bug that shows in the
 * same way as the first comes to light when the first is mended. */
static bool same_cause(const struct failure *one, const struct failure *other) {
    if (one->kind == FAIL_RULE || other->kind == FAIL_RULE)
        return same_text(one->rule, other->rule);
    return one->kind == other->kind || same_text(one->culprit.source, other->culprit.source);
}

static const struct failure *earlier_with_same_cause(const struct failures *all, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (same_cause(all->items[i], all->items[index]))
            return all->items[i]->same_as ? all->items[i]->same_as : all->items[i];
    return NULL;
}

/* A repro from a contract test may hold calls that no trace can, and is of that test alone. */
static bool can_lend_repro(const struct failure *from, const struct failure *to) {
    return from->rerun && from->kind == to->kind && !from->test &&
           same_text(from->rule ? from->rule : "", to->rule ? to->rule : "");
}

static bool borrow_repro(const struct failures *all, size_t index) {
    struct failure *failure = all->items[index];
    for (size_t i = 0; i < index; i++) {
        const struct failure *lender = all->items[i];
        if (!can_lend_repro(lender, failure))
            continue;
        for (size_t k = 0; k < lender->repro.count; k++)
            strings_add(&failure->repro, "%s", lender->repro.items[k]);
        failure->rerun = xstrdup(lender->rerun);
        failure->debug = lender->debug ? xstrdup(lender->debug) : NULL;
        return true;
    }
    return false;
}

static void investigate(struct subject *subject, struct failure *failure, bool shrinking) {
    const struct settings *settings = &failure->settings;
    bool same = blame(subject, failure, failure->trace, in_seconds(BLAME_SECONDS, settings));
    if (failure->kind == FAIL_OUT_OF_MEMORY && subject_has_heap(subject))
        failure->space = space_account(subject, failure->trace, settings, failure->op);
    if (!shrinking)
        return;
    struct trace shrunk = reproduce(subject, failure, same, in_seconds(SHRINK_SECONDS, settings));
    if (!same && failure->repro.count > 0)
        blame(subject, failure, &shrunk, in_seconds(BLAME_SECONDS, settings));
    trace_free(&shrunk);
}

static void note_what_is_missing(struct run *run, const struct failure *failure) {
    const char *why_not = run->subject->modules[BUILD_BLAME].why_not;
    if (run->subject->kind == SUBJECT_FILE && why_not)
        strings_add(&run->notes, "Finding a guilty store takes an instrumented build, but %.*s.",
                    (int)strcspn(why_not, "\n"), why_not);
    else if (failure->culprit.function && !failure->culprit.source)
        strings_add(&run->notes,
                    "To see lines as well as functions, install addr2line (binutils).");
}

static void diagnose_failures(struct run *run, const struct failures *all) {
    double further = FURTHER_BLAME_SECONDS;
    unsigned shrunk = 0;
    for (size_t i = 0; i < all->count; i++) {
        struct failure *failure = all->items[i];
        double start = clock_now();
        if (is_replayable(failure) && !borrow_repro(all, i)) {
            /* A contract test is so short that shrinking it costs next to nothing. */
            investigate(run->subject, failure, failure->test || shrunk++ < MOST_SHRUNK);
        } else if (is_replayable(failure) && further > 0) {
            blame(run->subject, failure, failure->trace, in_seconds(further, &failure->settings));
            further -= clock_now() - start;
        }
        failure->same_as = earlier_with_same_cause(all, i);
    }
    note_what_is_missing(run, all->items[0]);
}

static void account_for_space(struct run *run, const struct settings *settings) {
    struct trace_result *poorest = NULL;
    for (struct trace_result *result = run->traces; result->trace; result++) {
        double share = result->util / result->util_limit;
        if (settings->explain_all && result->validity == VALID)
            result->space = space_account(run->subject, result->trace, settings, NO_OP);
        else if (share < POOR_SHARE && result->heap_bytes >= SMALLEST_TELLING_HEAP &&
                 (!poorest || share < poorest->util / poorest->util_limit))
            poorest = result;
    }
    if (poorest && run->subject->kind == SUBJECT_FILE)
        poorest->space = space_account(run->subject, poorest->trace, settings, NO_OP);
}

/* A hidden variant is in no file, so only a repro can be run again. */
static void withdraw_commands(struct failure *hidden) {
    if (!hidden || hidden->repro.count > 0)
        return;
    free(hidden->rerun);
    free(hidden->debug);
    hidden->rerun = hidden->debug = NULL;
}

void diagnose(struct run *run, const struct settings *settings) {
    struct failures all = run_failures(run);
    if (all.count > 0)
        progress_show("%s: looking for the cause", run->subject->name);
    if (all.count > 0 && explain_by_pointer_width(run, &all))
        for (size_t i = 1; i < all.count; i++)
            all.items[i]->same_as = all.items[0];
    else if (all.count > 0)
        diagnose_failures(run, &all);
    if (subject_has_heap(run->subject) && (all.count == 0 || settings->explain_all))
        account_for_space(run, settings);
    withdraw_commands(run->holdout.failure);
    free(all.items);
}
