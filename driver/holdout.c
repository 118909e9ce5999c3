#include "driver/holdout.h"

#include <math.h>

#include "base/text.h"
#include "driver/explain.h"
#include "driver/score.h"
#include "trace/variant.h"

struct tally {
    double util;
    size_t count;
};

/* The failure names its trace, so the run takes that over. */
static void keep_failure(struct holdout *holdout, const struct trial *trial,
                         const struct settings *settings, struct trace *variant) {
    if (holdout->failed++ == 0) {
        holdout->failure = failure_of(trial, settings);
        holdout->trace = *variant;
        holdout->failure->trace = &holdout->trace;
        *variant = (struct trace){0};
    }
    trial->subject->has_hung |= trial->outcome.verdict.kind == FAIL_TIMEOUT;
}

/* New sizes round differently, which no allocator can help. So utilization is taken as a share
 * of the variant's limit, and that share of the source's limit is what counts. */
static void add_util(struct tally *tally, const struct trace_result *source,
                     const struct trial *trial) {
    if (!counts_for_util(source->trace) || !isfinite(source->util))
        return;
    uint64_t rounded_peak = trace_peak(trial->plan->trace, trial->job.alignment);
    tally->util +=
        source->util_limit * (double)rounded_peak / (double)trial->outcome.figures.heap_bytes;
    tally->count++;
}

static enum ending run_variant(struct run *run, const struct trace_result *source,
                               struct trace *variant, const struct settings *settings,
                               struct tally *tally, struct error *error) {
    struct plan plan;
    if (!plan_make(variant, &plan, error))
        return ENDED_IN_ERROR;
    struct trial trial;
    trial_prepare(&trial, run->subject, &plan, settings);
    trial.voice = VOICE_NEVER;
    enum ending ending = trial_check_once(&trial, error);
    run->holdout.count++;
    if (ending == ENDED_WELL)
        add_util(tally, source, &trial);
    else if (ending == ENDED_IN_FAILURE)
        keep_failure(&run->holdout, &trial, settings, variant);
    plan_free(&plan);
    return ending == ENDED_IN_FAILURE ? ENDED_WELL : ending;
}

enum ending holdout_run(struct run *run, const struct settings *usual, struct error *error) {
    struct settings settings = *usual;
    settings.twice = false;
    if (settings.heap_limit < UINT64_MAX / 2)
        settings.heap_limit *= 2; /* a variant's peak may be half as high again */
    struct tally tally = {0};
    enum ending ending = ENDED_WELL;
    for (const struct trace_result *source = run->traces; source->trace; source++) {
        for (unsigned kind = 0; kind < VARIANT_KINDS && source->validity == VALID && !ending;
             kind++) {
            struct trace variant;
            trace_variant(source->trace, settings.holdout_seed, kind, &variant);
            progress_show("%s: %s", run->subject->name, variant.name);
            ending = run_variant(run, source, &variant, &settings, &tally, error);
            trace_free(&variant);
        }
    }
    run->holdout.util = tally.count ? tally.util / (double)tally.count : NAN;
    return ending;
}
