/* A loss on the variants has two possible causes. The allocator may be tuned to the trace's sizes.
 * Or those sizes may happen to fill its size classes, as 4,072 fills a buddy system's 4,096.
 * Classes grow in proportion, so such luck holds when the trace is magnified by a power of two, and
 * tuning does not. */
#include "driver/holdout.h"

#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "driver/explain.h"
#include "driver/score.h"
#include "trace/variant.h"

/* A smaller loss of utilization on one trace is chance. */
static const double LEAST_LOSS = 0.01;

enum { MOST_MAGNIFICATION = 16 };

struct hearing {
    struct run *run;
    struct settings settings;
    enum ending ending;
    struct error *error;
    double util, tuned_loss; /* sums over traces */
    size_t count;
};

/* The failure names its trace, so the run takes that over. */
static void keep_failure(struct hearing *hearing, const struct trial *trial,
                         struct trace *variant) {
    struct holdout *holdout = &hearing->run->holdout;
    if (holdout->failed++ == 0) {
        holdout->failure = failure_of(trial, &hearing->settings);
        holdout->trace = *variant;
        holdout->failure->trace = &holdout->trace;
        *variant = (struct trace){0};
    }
}

/* Returns the heap's size, or NAN after a failure. Only a `scored` variant can fail the run. */
static double heap_on(struct hearing *hearing, struct trace *variant, bool scored) {
    struct subject *subject = hearing->run->subject;
    struct plan plan;
    progress_show("%s: %s", subject->name, variant->name);
    if (!plan_make(variant, &plan, hearing->error)) {
        hearing->ending = ENDED_IN_ERROR;
        return NAN;
    }
    struct trial trial;
    trial_prepare(&trial, subject, &plan, &hearing->settings);
    trial.voice = VOICE_NEVER;
    trial.job.level = scored ? trial.job.level : 0;
    enum ending ending = trial_check_once(&trial, hearing->error);
    hearing->ending = ending == ENDED_IN_FAILURE ? ENDED_WELL : ending;
    hearing->run->holdout.count += scored;
    if (ending == ENDED_IN_FAILURE && scored)
        keep_failure(hearing, &trial, variant);
    subject->has_hung |= trial.outcome.verdict.kind == FAIL_TIMEOUT;
    plan_free(&plan);
    return ending == ENDED_WELL ? (double)trial.outcome.figures.heap_bytes : NAN;
}

/* New sizes round differently, which no allocator can help. So utilization is taken as a share
 * of the variant's limit, and that share of the source's limit is what counts. */
static double util_on_variant(struct hearing *hearing, const struct trace_result *source,
                              unsigned kind) {
    struct trace variant;
    trace_variant(source->trace, hearing->settings.holdout_seed, kind, &variant);
    uint64_t rounded_peak = trace_peak(&variant, hearing->run->alignment);
    double heap = heap_on(hearing, &variant, true);
    trace_free(&variant);
    return source->util_limit * (double)rounded_peak / heap;
}

/* The mean over those that it passes. */
static double util_on_variants(struct hearing *hearing, const struct trace_result *source) {
    double sum = 0, passed = 0;
    for (unsigned kind = 0; kind < VARIANT_KINDS && hearing->ending == ENDED_WELL; kind++) {
        double util = util_on_variant(hearing, source, kind);
        sum += isfinite(util) ? util : 0;
        passed += isfinite(util) ? 1 : 0;
    }
    return passed > 0 ? sum / passed : NAN;
}

/* The largest power of two that leaves the heap room to spare. */
static uint64_t magnification(const struct hearing *hearing, const struct trace_result *source) {
    uint64_t factor = MOST_MAGNIFICATION;
    uint64_t room =
        min_u64(heap_limit_for(hearing->run->subject, &hearing->settings), TRACE_SIZE_LIMIT);
    while (factor > 2 && source->heap_bytes > room / factor / 2)
        factor /= 2;
    return factor;
}

/* As much of a loss as also shows on the magnified trace: all of it, if that run fails. */
static double tuned_part(struct hearing *hearing, const struct trace_result *source, double loss) {
    if (loss < LEAST_LOSS || hearing->ending != ENDED_WELL)
        return 0;
    struct trace magnified;
    uint64_t factor = magnification(hearing, source);
    trace_magnified(source->trace, factor, &magnified);
    double heap = heap_on(hearing, &magnified, false);
    trace_free(&magnified);
    double util = (double)(factor * source->peak_payload) / heap;
    return fmax(0, fmin(loss, source->util - util));
}

static void hear(struct hearing *hearing, const struct trace_result *source) {
    double util = util_on_variants(hearing, source);
    if (!counts_for_util(source->trace) || !isfinite(source->util) || !isfinite(util))
        return;
    hearing->util += util;
    hearing->tuned_loss += tuned_part(hearing, source, source->util - util);
    hearing->count++;
}

enum ending holdout_run(struct run *run, const struct settings *usual, struct error *error) {
    struct hearing hearing = {.run = run, .settings = *usual, .error = error};
    hearing.settings.twice = false;
    if (usual->heap_limit < UINT64_MAX / 2)
        hearing.settings.heap_limit *= 2; /* a variant's peak may be half as high again */
    for (const struct trace_result *source = run->traces; source->trace; source++)
        if (source->validity == VALID && hearing.ending == ENDED_WELL)
            hear(&hearing, source);
    run->holdout.util = hearing.count ? hearing.util / (double)hearing.count : NAN;
    run->holdout.tuned_loss = hearing.count ? hearing.tuned_loss / (double)hearing.count : 0;
    return hearing.ending;
}
