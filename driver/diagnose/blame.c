/* Finds the guilty line. The trace is replayed on a build that reports every access, and the
 * evidence from that (see worker/blame.c) is weighed here. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "driver/diagnose/diagnose.h"
#include "driver/diagnose/source.h"
#include "driver/phrase.h"

/* A call may do this much work, and so much more for each block that it might have to visit. */
enum { BASE_BUDGET = 200000, BUDGET_PER_OP = 100, MOST_CALLERS = 6 };

/* For a call that hangs without running, as in sleep. */
static const double PATIENCE_SECONDS = 1;

struct inquiry {
    struct subject *subject;
    struct failure *failure;
    const struct trace *trace;
    const char *module;
    const struct outcome *outcome;
    const struct plan *plan;
    double deadline;
};

/* ---- The replay ---- */

void watch_for_blame(struct trial *trial) {
    trial->build = BUILD_BLAME;
    trial->voice = VOICE_NEVER;
    trial->link.patience = PATIENCE_SECONDS;
    trial->job.watching = WATCH_BLAME;
    trial->job.budget = BASE_BUDGET + (uint64_t)BUDGET_PER_OP * trial->job.op_count;
}

static void prepare(const struct inquiry *inquiry, struct trial *trial) {
    trial_prepare(trial, inquiry->subject, inquiry->plan, &inquiry->failure->settings);
    watch_for_blame(trial);
    trial->link.deadline = inquiry->deadline;
    if (inquiry->failure->kind != FAIL_TIMEOUT)
        trial->job.budget = 0;
}

/* ---- Naming a place ---- */

static char *place_of(const struct frame *frame) {
    return frame->file ? xformat("%s:%lu", path_name(frame->file), frame->line) : NULL;
}

static void add_caller(struct strings *called, const struct frame *frame) {
    char *place = place_of(frame);
    strings_add(called, place ? "%s (%s)" : "%s%s", frame->function, place ? place : "");
    free(place);
}

/* Takes over the frames and the deed. */
static bool accuse_frames(struct failure *failure, struct frames frames, size_t first, char *deed) {
    bool known = first < frames.count;
    if (known) {
        const struct frame *frame = &frames.items[first];
        culprit_free(&failure->culprit);
        failure->culprit = (struct culprit){.deed = deed,
                                            .source = place_of(frame),
                                            .function = xstrdup(frame->function),
                                            .text = frame_text(frame)};
    } else {
        free(deed);
    }
    for (size_t i = first + 1; i < frames.count && i <= first + MOST_CALLERS; i++)
        add_caller(&failure->culprit.called, &frames.items[i]);
    frames_free(&frames);
    return known;
}

static bool accuse(const struct inquiry *inquiry, const struct stack *stack, char *deed) {
    return accuse_frames(inquiry->failure, frames_of(inquiry->module, stack), 0, deed);
}

/* "mm_free(block 3) on line 9" */
static struct phrase during(const struct inquiry *inquiry, uint32_t op) {
    struct phrase phrase = call_phrase(inquiry->subject, inquiry->trace, op);
    size_t length = strlen(phrase.text);
    if (op != NO_OP)
        snprintf(phrase.text + length, sizeof phrase.text - length, " on line %" PRIu32 "%s",
                 inquiry->trace->lines[op],
                 inquiry->trace == inquiry->failure->trace ? "" : " of the small trace");
    return phrase;
}

/* ---- Each kind of evidence. Each returns whether it named a place. ---- */

static bool by_damage(const struct inquiry *inquiry) {
    const struct sighting *damage = &inquiry->outcome->evidence.damage;
    struct phrase victim = block_phrase(inquiry->subject, inquiry->trace, damage->victim);
    bool in_heap = damage->victim.op != NO_OP;
    return accuse(inquiry, &damage->stack,
                  xformat("During %s, this line stored %" PRIu64 " byte%s at heap offset %" PRId64
                          ", %s%s.",
                          during(inquiry, damage->access.op).text, damage->access.size,
                          damage->access.size == 1 ? "" : "s", damage->access.offset,
                          in_heap                     ? "into the payload of "
                          : damage->access.offset < 0 ? "before the heap"
                                                      : "past the break",
                          in_heap ? victim.text : ""));
}

static bool by_realloc(const struct inquiry *inquiry) {
    const struct evidence *evidence = &inquiry->outcome->evidence;
    const struct verdict *verdict = &inquiry->failure->outcome.verdict;
    bool moved = verdict->block.offset != verdict->other.offset;
    if (inquiry->trace != inquiry->failure->trace)
        return false;
    return accuse(inquiry, &evidence->watched.stack,
                  xformat("This store left the wrong value in byte %" PRIu64 ".",
                          verdict->position)) ||
           (moved &&
            accuse(inquiry, &evidence->last_copy.stack,
                   xformat("This copy did not reach byte %" PRIu64 ".", verdict->position)));
}

/* A loop's first line is the lowest that it runs. */
static bool by_loop(const struct inquiry *inquiry) {
    struct frames loop = frames_of(inquiry->module, &inquiry->outcome->evidence.loop);
    struct frames frames = frames_of(inquiry->module, &inquiry->outcome->verdict.stack);
    for (size_t i = 0; i < loop.count && frames.count > 0; i++)
        if (loop.items[i].line > 0 && loop.items[i].line < frames.items[0].line)
            frames.items[0].line = loop.items[i].line;
    bool spins = loop.count > 0;
    frames_free(&loop);
    return accuse_frames(
        inquiry->failure, frames, 0,
        xstrdup(spins ? "This loop does not end." : "It was still here when time ran out."));
}

static bool by_stack(const struct inquiry *inquiry) {
    enum failure_kind kind = inquiry->failure->kind;
    if (kind == FAIL_TIMEOUT)
        return by_loop(inquiry);
    return accuse(inquiry, &inquiry->outcome->verdict.stack,
                  xstrdup(kind == FAIL_CRASH  ? "The crash was here."
                          : kind == FAIL_EXIT ? "The process was ended here."
                                              : "The call was made here."));
}

/* The trail ends in the closing brace of the function that the driver called. */
static bool by_return(const struct inquiry *inquiry) {
    struct frames trail = frames_of(inquiry->module, &inquiry->outcome->evidence.trail);
    size_t chosen = 0;
    while (chosen < trail.count &&
           (strcmp(trail.items[chosen].function, trail.items[0].function) != 0 ||
            !frame_seek_return(&trail.items[chosen])))
        chosen++;
    bool named = accuse_frames(inquiry->failure, trail, chosen,
                               xstrdup("No store did harm. The result was returned here."));
    strings_free(&inquiry->failure->culprit.called);
    return named;
}

/* "mark (mm.c:30), called from place (mm.c:90)", to be freed; NULL if nothing is known. */
static char *brief_stack(const char *module, const struct stack *stack) {
    struct frames frames = frames_of(module, stack);
    struct strings places = {0};
    for (size_t i = 0; i < frames.count && i < 2; i++)
        add_caller(&places, &frames.items[i]);
    char *brief = places.count == 0 ? NULL
                  : places.count == 1
                      ? xstrdup(places.items[0])
                      : xformat("%s, called from %s", places.items[0], places.items[1]);
    strings_free(&places);
    frames_free(&frames);
    return brief;
}

/* A tag that lies within a payload is overwritten by the payload's owner. */
static void note_tag_in_payload(const struct inquiry *inquiry, const struct sighting *read) {
    struct trial trial;
    struct error ignored;
    prepare(inquiry, &trial);
    trial.job.watch_new = read->access.offset;
    trial_check_once(&trial, &ignored);
    const struct sighting *store = &trial.outcome.evidence.watched;
    char *place =
        store->access.op == read->victim.op ? brief_stack(inquiry->module, &store->stack) : NULL;
    if (place)
        strings_add(&inquiry->failure->notes,
                    "Those bytes had been stored by %s, in the very call that "
                    "handed them out: the block has no room for its own tags.",
                    place);
    free(place);
}

static void note_stray_read(const struct inquiry *inquiry) {
    const struct sighting *read = &inquiry->outcome->evidence.stray_read;
    char *place = inquiry->failure->notes.count ? NULL : brief_stack(inquiry->module, &read->stack);
    if (!place)
        return;
    strings_add(&inquiry->failure->notes,
                "During %s, %s, read from the payload of %s, where no tag or link can be.",
                during(inquiry, read->access.op).text, place,
                block_phrase(inquiry->subject, inquiry->trace, read->victim).text);
    free(place);
    note_tag_in_payload(inquiry, read);
}

static void note_unset_read(const struct inquiry *inquiry) {
    const struct sighting *read = &inquiry->outcome->evidence.unset_read;
    char *place = inquiry->failure->notes.count ? NULL : brief_stack(inquiry->module, &read->stack);
    if (place)
        strings_add(&inquiry->failure->notes,
                    "Before that, %s, read %" PRIu64 " byte%s at heap offset %" PRId64
                    " that the allocator had not set: fresh heap, or what a payload left. Should "
                    "a tag or a link have been stored there?",
                    place, read->access.size, read->access.size == 1 ? "" : "s",
                    read->access.offset);
    free(place);
}

static void weigh(const struct inquiry *inquiry) {
    enum failure_kind kind = inquiry->failure->kind;
    if (kind != FAIL_RULE && by_damage(inquiry)) {
        note_unset_read(inquiry);
        return;
    }
    if (inquiry->outcome->verdict.kind != kind)
        return;
    note_stray_read(inquiry);
    if (kind == FAIL_CRASH || kind == FAIL_TIMEOUT)
        note_unset_read(inquiry);
    if (kind == FAIL_CRASH || kind == FAIL_EXIT || kind == FAIL_TIMEOUT || kind == FAIL_RULE)
        by_stack(inquiry);
    else if (kind != FAIL_PAYLOAD && kind != FAIL_PAST_BREAK &&
             !(kind == FAIL_REALLOC && by_realloc(inquiry)))
        by_return(inquiry);
}

static void watch_realloc(struct job *job, const struct failure *failure) {
    const struct verdict *verdict = &failure->outcome.verdict;
    job->watch_op = failure->op;
    job->watch_old = (int64_t)((uint64_t)verdict->other.offset + verdict->position);
    job->watch_new = (int64_t)((uint64_t)verdict->block.offset + verdict->position);
}

/* The plain build's own stack is the best that can be had without the instrumented one. */
static void blame_plainly(struct subject *subject, struct failure *failure) {
    struct inquiry inquiry = {.subject = subject,
                              .failure = failure,
                              .trace = failure->trace,
                              .module = subject->modules[BUILD_PLAIN].path,
                              .outcome = &failure->outcome};
    if (!failure->culprit.deed && subject_has_heap(subject))
        by_stack(&inquiry);
}

static bool inquire(struct inquiry inquiry) {
    const struct failure *failure = inquiry.failure;
    struct trial trial;
    struct error ignored;
    prepare(&inquiry, &trial);
    if (failure->kind == FAIL_REALLOC && inquiry.trace == failure->trace)
        watch_realloc(&trial.job, failure);
    trial_check_once(&trial, &ignored);
    inquiry.outcome = &trial.outcome;
    weigh(&inquiry);
    bool past_budget = trial.outcome.evidence.loop.depth > 0;
    return trial.outcome.verdict.kind == failure->kind &&
           (failure->kind != FAIL_TIMEOUT || past_budget);
}

bool blame(struct subject *subject, struct failure *failure, const struct trace *trace,
           double deadline) {
    struct plan plan;
    struct error ignored;
    const char *module = subject_module(subject, BUILD_BLAME, &ignored);
    bool same = false;
    if (module && plan_make(trace, &plan, &ignored)) {
        same = inquire((struct inquiry){subject, failure, trace, module, NULL, &plan, deadline});
        plan_free(&plan);
    }
    blame_plainly(subject, failure);
    return same;
}
