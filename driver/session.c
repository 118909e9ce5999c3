#include "driver/session.h"

#include <math.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/text.h"
#include "clock.h"
#include "driver/admit.h"
#include "driver/contract.h"
#include "driver/diagnose/diagnose.h"
#include "driver/heat.h"
#include "driver/holdout.h"
#include "driver/score.h"

/* More time than this on one trace buys no precision. */
static const double MOST_SECONDS_A_TRACE = 0.25;

/* The share of the time left before a deadline that timing may take. */
static const double SHARE_OF_DEADLINE = 0.5;

struct session {
    struct settings *settings;
    const struct suite *suite;
    struct run **entered; /* those that can run, and last any unseen libc */
    size_t count;
    struct error *error;
};

static enum ending enter(struct session *session, struct run *run) {
    const struct settings *settings = session->settings;
    progress_show("%s", run->subject->name);
    enum ending ending = admit(run, settings, session->error);
    if (ending == ENDED_WELL)
        session->entered[session->count++] = run;
    if (ending == ENDED_WELL && settings->contracts && subject_has_heap(run->subject))
        ending = contract_run(run, settings, session->error);
    if (ending == ENDED_BY_DEADLINE)
        error_set(session->error, "%s, before its first trace", run->subject->name);
    return ending == ENDED_IN_FAILURE ? ENDED_WELL : ending;
}

static bool needs_reference(const struct session *session) {
    for (size_t i = 0; i < session->count; i++)
        if (session->entered[i]->subject->kind == SUBJECT_LIBC)
            return false;
    return session->settings->timed && session->count > 0;
}

static double seconds_for_timing(const struct session *session, size_t index) {
    const struct settings *settings = session->settings;
    double seconds = fmin(MOST_SECONDS_A_TRACE, settings->seconds / (double)session->suite->count);
    if (settings->deadline == 0)
        return seconds;
    double turns_left = (double)(session->count * (session->suite->count - index));
    return fmin(seconds, SHARE_OF_DEADLINE * (settings->deadline - clock_now()) / turns_left);
}

static enum ending run_trace(struct session *session, size_t index) {
    struct entrant *entrants = xcalloc(session->count, sizeof *entrants);
    for (size_t i = 0; i < session->count; i++)
        entrants[i] =
            (struct entrant){session->entered[i]->subject, &session->entered[i]->traces[index]};
    progress_show("trace %zu of %zu: %s", index + 1, session->suite->count,
                  session->suite->traces[index].name);
    enum ending ending = heat_run(entrants, session->count, session->settings,
                                  seconds_for_timing(session, index), session->error);
    free(entrants);
    return ending;
}

static enum ending run_traces(struct session *session) {
    struct subject libc = {.name = xstrdup("libc"), .kind = SUBJECT_LIBC, .unseen = true};
    struct run reference;
    run_start(&reference, &libc, session->suite);
    size_t seen = session->count;
    if (needs_reference(session) && subject_open(&libc, session->error) == COMPILED)
        session->entered[session->count++] = &reference;
    enum ending ending = ENDED_WELL;
    for (size_t i = 0; i < session->suite->count && seen > 0 && ending == ENDED_WELL; i++)
        ending = run_trace(session, i);
    session->count = seen;
    run_free(&reference);
    subject_free(&libc);
    return ending;
}

static enum ending run_holdouts(struct session *session) {
    enum ending ending = ENDED_WELL;
    for (size_t i = 0; i < session->count && ending == ENDED_WELL; i++) {
        struct run *run = session->entered[i];
        if (run->subject->kind != SUBJECT_FLOOR)
            ending = holdout_run(run, session->settings, session->error);
        if (ending == ENDED_BY_DEADLINE) {
            run->holdout.count = 0;
            error_set(session->error, "%s on the variants", run->subject->name);
        }
    }
    return ending;
}

/* ---- Taking turns with other drivers ---- */

static bool may_score(const struct session *session) {
    for (size_t i = 0; i < session->count; i++) {
        run_score(session->entered[i], session->settings);
        if (session->entered[i]->score.credit > 0)
            return true;
    }
    return false;
}

static void put_off_deadline(struct session *session, double seconds) {
    if (session->settings->deadline == 0)
        return;
    compiler_set_deadline(session->settings->deadline += seconds);
    for (size_t i = 0; i < session->count; i++) {
        struct failures all = run_failures(session->entered[i]);
        for (size_t k = 0; k < all.count; k++)
            all.items[k]->settings.deadline = session->settings->deadline;
        free(all.items);
    }
}

/* Standard input is a socket. A byte asks for the machine, and a byte in answer grants it. */
static void wait_for_turn(struct session *session) {
    double start = clock_now();
    char byte = 0;
    if (send(STDIN_FILENO, &byte, 1, MSG_NOSIGNAL) == 1 && read(STDIN_FILENO, &byte, 1) == 1)
        put_off_deadline(session, clock_now() - start);
}

static enum ending time_in_turn(struct session *session) {
    wait_for_turn(session);
    for (size_t i = 0; i < session->count; i++)
        for (struct trace_result *result = session->entered[i]->traces; result->trace; result++)
            result->validity = result->validity == VALID ? UNFINISHED : result->validity;
    return run_traces(session);
}

/* ---- The whole ---- */

static enum ending run_suite(struct session *session) {
    struct settings *settings = session->settings;
    bool timed_later = settings->takes_turns && settings->timed;
    settings->timed &= !timed_later;
    enum ending ending = run_traces(session);
    if (ending == ENDED_WELL && settings->holdout)
        ending = run_holdouts(session);
    settings->timed |= timed_later;
    return ending == ENDED_WELL && timed_later && may_score(session) ? time_in_turn(session)
                                                                     : ending;
}

static enum ending run_all(struct session *session, struct results *results) {
    enum ending ending = ENDED_WELL;
    for (size_t i = 0; i < results->run_count && ending == ENDED_WELL; i++)
        ending = enter(session, &results->runs[i]);
    if (ending == ENDED_WELL)
        ending = run_suite(session);
    for (size_t i = 0; i < session->count && ending != ENDED_IN_ERROR; i++)
        diagnose(session->entered[i], session->settings);
    progress_clear();
    return ending;
}

bool session_run(const struct subjects *subjects, const struct suite *suite,
                 const struct settings *settings, struct results *results, struct error *error) {
    *results = (struct results){.suite = suite, .run_count = subjects->count};
    results->settings = xcalloc(1, sizeof *settings);
    *results->settings = *settings;
    results->runs = xcalloc(subjects->count, sizeof *results->runs);
    for (size_t i = 0; i < subjects->count; i++)
        run_start(&results->runs[i], &subjects->items[i], suite);
    if (settings->deadline > 0)
        compiler_set_deadline(settings->deadline);
    struct session session = {results->settings, suite,
                              xcalloc(subjects->count + 1, sizeof(struct run *)), 0, error};
    enum ending ending = run_all(&session, results);
    if (ending == ENDED_BY_DEADLINE)
        results->stopped = xstrdup(error->text);
    for (size_t i = 0; i < results->run_count; i++)
        run_score(&results->runs[i], settings);
    free(session.entered);
    return ending != ENDED_IN_ERROR;
}
