#include "driver/score.h"

#include <math.h>
#include <stdlib.h>

#include "driver/course.h"

/* General allocators lose much less utilization than this to tuning. */
static const double TELLING_LOSS = 0.015;

/* Of the values that are known; NAN if none is. */
struct mean {
    double sum;
    size_t count;
};

static void add(struct mean *mean, double value) {
    if (isfinite(value)) {
        mean->sum += value;
        mean->count++;
    }
}

static double mean_of(struct mean mean) {
    return mean.count ? mean.sum / (double)mean.count : NAN;
}

/* Sums for each kind of mean that a course may take of Kops. */
struct speed {
    double ops, secs;
    struct mean inverse, logarithm;
};

static void add_speed(struct speed *speed, uint32_t ops, double secs) {
    speed->ops += ops;
    speed->secs += secs;
    add(&speed->inverse, secs / ops);
    add(&speed->logarithm, log(ops / secs));
}

static double kops_by(const struct speed *speed, enum kops_mean kind) {
    if (kind == KOPS_HARMONIC)
        return 1e-3 / mean_of(speed->inverse);
    if (kind == KOPS_GEOMETRIC)
        return 1e-3 * exp(mean_of(speed->logarithm));
    return speed->ops > 0 ? 1e-3 * speed->ops / speed->secs : NAN;
}

static void total_space(const struct run *run, struct totals *totals) {
    struct mean util = {0}, limit = {0};
    for (const struct trace_result *result = run->traces; result->trace; result++) {
        totals->count++;
        if (result->validity != VALID)
            continue;
        totals->valid_count++;
        if (counts_for_util(result->trace)) {
            add(&util, result->util);
            add(&limit, result->util_limit);
        }
    }
    totals->util = mean_of(util);
    totals->util_limit = mean_of(limit);
}

static void total_speed(const struct run *run, const struct course *course, struct totals *totals) {
    struct speed speed = {0}, libc = {0};
    struct mean ratio = {0}, variance = {0}, cost = {0}, p50 = {0}, p999 = {0};
    totals->worst = NAN;
    for (const struct trace_result *result = run->traces; result->trace; result++) {
        if (result->validity != VALID || !counts_for_speed(result->trace))
            continue;
        totals->ops += result->trace->op_count;
        add_speed(&speed, result->trace->op_count, result->secs);
        add_speed(&libc, result->trace->op_count, result->libc_secs);
        add(&ratio, log(result->libc_secs / result->secs));
        add(&variance, result->spread * result->spread + result->libc_spread * result->libc_spread);
        add(&cost, log(result->cost));
        add(&p50, log(result->p50));
        add(&p999, log(result->p999));
        totals->worst = fmax(totals->worst, result->worst);
    }
    totals->secs = totals->ops ? speed.secs : NAN;
    totals->kops = kops_by(&speed, course->kops_mean);
    totals->over_libc = course->kops_mean == KOPS_HARMONIC
                            ? totals->kops / kops_by(&libc, KOPS_HARMONIC)
                            : exp(mean_of(ratio));
    totals->spread = sqrt(mean_of(variance));
    totals->cost = exp(mean_of(cost));
    totals->p50 = exp(mean_of(p50));
    totals->p999 = exp(mean_of(p999));
}

/* From 0 to 1, and 0 for a figure that is not known. */
static double marks(double figure, struct bounds bounds) {
    return fmin(1, fmax(0, (figure - bounds.none) / (bounds.full - bounds.none)));
}

static double util_points(double util, const struct course *course) {
    return 100 * course->util_share * marks(util, course->util);
}

static double speed_points(const struct totals *totals, const struct settings *settings) {
    const struct course *course = settings->course;
    double share = 100 * (1 - course->util_share);
    if (settings->cost)
        return share * marks(course->full_cost / totals->cost, course->speed);
    bool by_kops = course->speed_by == SPEED_BY_KOPS;
    return share * marks(by_kops ? totals->kops : totals->over_libc, course->speed);
}

/* Each contract test that fails counts as one more trace. Nothing is left after a broken rule. */
static double credit_of(const struct run *run, const struct course *course) {
    struct failures all = run_failures(run);
    bool broke_rule = false;
    for (size_t i = 0; i < all.count; i++)
        broke_rule |= all.items[i]->kind == FAIL_RULE;
    free(all.items);
    if (run->errors == 0)
        return 1;
    if (!course->partial_credit || broke_rule)
        return 0;
    return (double)run->totals.valid_count / (double)(run->totals.count + run->failures.count);
}

static void score_holdout(struct run *run, const struct course *course) {
    struct holdout *holdout = &run->holdout;
    double credit = run->score.credit * (1 - (double)holdout->failed / (double)holdout->count);
    if (holdout->failed > 0 && !course->partial_credit)
        credit = 0;
    holdout->score = credit * (util_points(holdout->util, course) + run->score.thru);
    holdout->stands_out = holdout->failed > 0 || holdout->tuned_loss > TELLING_LOSS;
}

/* Traces that were never finished are one error at most. */
static size_t count_errors(const struct run *run) {
    size_t errors = run->failures.count, unfinished = 0;
    for (const struct trace_result *result = run->traces; result->trace; result++) {
        errors += result->validity == INVALID;
        unfinished += result->validity == UNFINISHED;
    }
    return errors == 0 && unfinished > 0 ? 1 : errors;
}

void run_score(struct run *run, const struct settings *settings) {
    const struct course *course = settings->course;
    run->totals = (struct totals){0};
    total_space(run, &run->totals);
    total_speed(run, course, &run->totals);
    run->errors = count_errors(run);
    run->valid = run->errors == 0;

    struct score *score = &run->score;
    bool scored = settings->cost ? subject_has_heap(run->subject) : settings->timed;
    score->credit = credit_of(run, course);
    score->util = util_points(run->totals.util, course);
    score->thru = scored ? speed_points(&run->totals, settings) : NAN;
    score->total = score->credit > 0 ? score->credit * (score->util + score->thru) : 0;
    if (run->holdout.count > 0)
        score_holdout(run, course);
}
