#include "driver/heat.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/platform.h"
#include "clock.h"
#include "driver/explain.h"
#include "driver/phrase.h"
#include "fsecs.h"

enum { FEWEST_SAMPLES = 3, MOST_SAMPLES = 1000 };

/* Beyond this, a slow allocator is not asked for even the fewest samples. */
static const double LONGEST_SECONDS = 2;

struct lane {
    struct trace_result *result;
    struct trial trial;
    bool running; /* it has passed so far */
    double samples[MOST_SAMPLES], spent;
    size_t sample_count;
};

struct heat {
    const struct settings *settings;
    struct plan plan;
    struct lane *lanes;
    size_t count;
    enum ending ending;
    struct error *error;
};

static void say_where(struct heat *heat, const struct trial *trial) {
    const struct trace *trace = heat->plan.trace;
    const struct progress *progress = &trial->outcome.progress;
    error_set(heat->error, "%s on %s", trial->subject->name, trace->name);
    if (progress->op != NO_OP && progress->pass != PASS_TIMED)
        error_set(heat->error, "%s:%" PRIu32 ", in %s", heat->error->text,
                  trace->lines[progress->op],
                  call_phrase(trial->subject, trace, progress->op).text);
}

/* Returns whether the lane is still running. */
static bool ask(struct heat *heat, struct lane *lane, struct trial *trial, enum request request) {
    if (!lane->running || heat->ending != ENDED_WELL)
        return false;
    enum ending ending = trial_request(trial, request, heat->error);
    lane->running = ending == ENDED_WELL;
    if (ending == ENDED_IN_FAILURE) {
        lane->result->validity = INVALID;
        lane->result->failure = failure_of(trial, heat->settings);
        trial->subject->has_hung |= lane->result->failure->kind == FAIL_TIMEOUT;
    } else if (ending != ENDED_WELL) {
        heat->ending = ending;
    }
    if (ending == ENDED_BY_DEADLINE)
        say_where(heat, trial);
    return lane->running;
}

/* A session that takes turns comes back to a checked trace, only to time it. */
static bool was_checked(const struct trace_result *result) {
    return result->heap_bytes > 0 || result->validity == INVALID;
}

static void check(struct heat *heat, struct lane *lane) {
    struct trace_result *result = lane->result;
    const struct subject *subject = lane->trial.subject;
    result->peak_payload = heat->plan.peak;
    if (subject->kind == SUBJECT_FLOOR || was_checked(result) ||
        !ask(heat, lane, &lane->trial, REQUEST_CHECK))
        return;
    result->heap_bytes = lane->trial.outcome.figures.heap_bytes;
    if (result->peak_payload > 0 && !subject->unseen) {
        result->util = (double)result->peak_payload / (double)result->heap_bytes;
        result->util_limit = trace_util_limit(result->trace, lane->trial.job.alignment);
    }
}

/* The checks are of the plain build, and have been passed already. */
static void count_cost(struct heat *heat, struct lane *lane) {
    struct trial trial;
    trial_prepare(&trial, lane->trial.subject, &heat->plan, heat->settings);
    trial.build = BUILD_COUNTED;
    trial.voice = VOICE_NEVER;
    trial.job.watching = WATCH_COST;
    trial.job.level = trial.job.second_op_count = 0;
    if (subject_has_heap(trial.subject) && isnan(lane->result->cost) &&
        ask(heat, lane, &trial, REQUEST_CHECK))
        lane->result->cost =
            (double)max_u64(trial.outcome.figures.accesses, 1) / trial.job.op_count;
    trial_end(&trial);
}

/* The turn goes to the lane that has had least time, so all are sampled over the same span. */
static struct lane *next_turn(const struct heat *heat, double seconds) {
    struct lane *next = NULL;
    bool any_seen = false;
    for (struct lane *lane = heat->lanes; lane < heat->lanes + heat->count; lane++) {
        double allowed =
            lane->sample_count < FEWEST_SAMPLES ? fmax(seconds, LONGEST_SECONDS) : seconds;
        any_seen |= lane->running && !lane->trial.subject->unseen;
        if (lane->running && lane->spent < allowed && lane->sample_count < MOST_SAMPLES &&
            (!next || lane->spent < next->spent))
            next = lane;
    }
    return any_seen && heat->ending == ENDED_WELL ? next : NULL;
}

static void take_sample(struct heat *heat, struct lane *lane) {
    double start = clock_now();
    if (ask(heat, lane, &lane->trial, REQUEST_TIME))
        lane->samples[lane->sample_count++] = fmax(lane->trial.outcome.figures.secs, 1e-9);
    lane->spent += clock_now() - start;
}

static void summarize(struct heat *heat) {
    struct timing libc = {NAN, NAN};
    for (struct lane *lane = heat->lanes; lane < heat->lanes + heat->count; lane++) {
        if (!lane->running || lane->sample_count == 0)
            continue;
        struct timing timing = fsecs_summarize(lane->samples, lane->sample_count);
        lane->result->secs = timing.secs;
        lane->result->spread = timing.spread;
        libc = lane->trial.subject->kind == SUBJECT_LIBC ? timing : libc;
    }
    for (struct lane *lane = heat->lanes; lane < heat->lanes + heat->count; lane++) {
        bool is_libc = lane->trial.subject->kind == SUBJECT_LIBC;
        lane->result->libc_secs = is_libc ? lane->result->secs : libc.secs;
        lane->result->libc_spread = is_libc ? 0 : libc.spread;
    }
}

static void measure_latency(struct heat *heat, struct lane *lane) {
    if (lane->trial.subject->unseen || !ask(heat, lane, &lane->trial, REQUEST_LATENCY))
        return;
    lane->result->p50 = lane->trial.outcome.figures.p50;
    lane->result->p999 = lane->trial.outcome.figures.p999;
    lane->result->worst = lane->trial.outcome.figures.worst;
}

static void for_each_lane(struct heat *heat, void (*step)(struct heat *, struct lane *)) {
    for (size_t i = 0; i < heat->count; i++)
        step(heat, &heat->lanes[i]);
}

static void finish(struct heat *heat, struct lane *lane) {
    trial_end(&lane->trial);
    if (lane->running && heat->ending == ENDED_WELL)
        lane->result->validity = VALID;
    else
        lane->result->util = lane->result->secs = lane->result->spread = lane->result->cost = NAN;
}

static void run_lanes(struct heat *heat, double seconds) {
    const struct settings *settings = heat->settings;
    for_each_lane(heat, check);
    if (settings->cost)
        for_each_lane(heat, count_cost);
    for (struct lane *lane; settings->timed && (lane = next_turn(heat, seconds));)
        take_sample(heat, lane);
    summarize(heat);
    if (settings->latency)
        for_each_lane(heat, measure_latency);
    for_each_lane(heat, finish);
}

/* Filling payloads touches every live byte. */
static bool fits_in_memory(const struct heat *heat) {
    uint64_t memory = platform_memory(), limit = heat->lanes[0].trial.job.heap_limit;
    return heat->settings->level == 0 || memory == 0 || min_u64(heat->plan.peak, limit) < memory ||
           fail(heat->error,
                "%s has %s live, which is more than this machine's memory; use -d 0, "
                "which touches no payload",
                heat->plan.trace->name, bytes_text(heat->plan.peak).text);
}

enum ending heat_run(const struct entrant *entrants, size_t count, const struct settings *settings,
                     double seconds, struct error *error) {
    struct heat heat = {.settings = settings, .count = count, .error = error};
    if (!plan_make(entrants[0].result->trace, &heat.plan, error))
        return ENDED_IN_ERROR;
    heat.lanes = xcalloc(count, sizeof *heat.lanes);
    for (size_t i = 0; i < count; i++) {
        heat.lanes[i].result = entrants[i].result;
        heat.lanes[i].running = entrants[i].result->validity != INVALID;
        trial_prepare(&heat.lanes[i].trial, entrants[i].subject, &heat.plan, settings);
    }
    if (fits_in_memory(&heat))
        run_lanes(&heat, seconds);
    else
        heat.ending = ENDED_IN_ERROR;
    free(heat.lanes);
    plan_free(&heat.plan);
    return heat.ending;
}
