/* Shrinks a failure's trace, and words the commands that run the result again. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/text.h"
#include "clock.h"
#include "driver/diagnose/diagnose.h"
#include "trace/shrink.h"

/* A longer trace is no use to read, and too long for a command line. */
enum { LONGEST_REPRO = 200 };

/* A call of the plain build is taken to hang after so long: sooner when a hang is looked for. */
static const double PATIENCE_FOR_A_HANG = 0.1, PATIENCE_SECONDS = 0.4;

/* It stands for what any reasonable allocator can fit into a heap. */
static const char WITNESS[] = "segregated";

struct search {
    struct subject *subject, *witness;
    const struct failure *failure;
    bool by_budget;
    double deadline;
    uint64_t most_live;
    uint32_t failing_op; /* of the latest trace that failed */
};

static enum ending replay(const struct search *search, struct subject *subject,
                          const struct plan *plan, struct trial *trial) {
    struct error ignored;
    trial_prepare(trial, subject, plan, &search->failure->settings);
    trial->voice = VOICE_NEVER;
    trial->link.patience =
        search->failure->kind == FAIL_TIMEOUT ? PATIENCE_FOR_A_HANG : PATIENCE_SECONDS;
    trial->link.deadline = search->deadline;
    if (search->failure->outcome.progress.pass != PASS_SECOND)
        trial->job.second_op_count = 0;
    if (search->by_budget)
        watch_for_blame(trial);
    return trial_check_once(trial, &ignored);
}

static bool fails_alike(const struct failure *failure, const struct outcome *outcome) {
    const struct outcome *original = &failure->outcome;
    return outcome->verdict.kind == failure->kind &&
           outcome->progress.pass == original->progress.pass &&
           (failure->kind != FAIL_RULE || outcome->verdict.detail == original->verdict.detail);
}

static uint32_t ops_to_fail(void *context, const struct trace *trace) {
    struct search *search = context;
    struct plan plan;
    struct error ignored;
    if (!plan_make(trace, &plan, &ignored))
        return 0;
    struct trial trial, witnessed;
    bool fails =
        plan.peak <= search->most_live &&
        replay(search, search->subject, &plan, &trial) == ENDED_IN_FAILURE &&
        fails_alike(search->failure, &trial.outcome) &&
        (!search->witness || replay(search, search->witness, &plan, &witnessed) == ENDED_WELL);
    plan_free(&plan);
    if (!fails)
        return 0;
    search->failing_op = trial.outcome.progress.op;
    if (trial.outcome.progress.pass == PASS_SECOND)
        return trace->op_count;
    return search->failing_op == NO_OP ? 1 : search->failing_op + 1;
}

static bool out_of_time(void *context) {
    return clock_now() >= ((const struct search *)context)->deadline;
}

/* ---- Commands ---- */

static void put_option(FILE *out, const char *option, const char *value) {
    fprintf(out, " %s ", option);
    put_shell_word(out, value);
}

static void put_subject(FILE *out, const struct subject *subject, bool for_student) {
    if (subject->kind == SUBJECT_LIBRARY)
        put_option(out, "--lib", subject->path);
    else if (subject->kind != SUBJECT_FILE)
        put_option(out, "--alloc", subject->name);
    else if (!subject->is_mm && !for_student)
        put_option(out, "--mm", subject->path);
    if (subject->m32)
        fputs(" --m32", out);
}

static void put_ops(FILE *out, const struct strings *ops) {
    char *text = strings_join(ops, "; ");
    put_option(out, "--ops", text);
    free(text);
}

static char *command_for(const struct subject *subject, const struct failure *failure) {
    const struct settings *settings = &failure->settings;
    char *command;
    size_t length;
    FILE *out = xmemstream(&command, &length);
    put_shell_word(out, settings->for_student ? "./mdriver" : settings->command);
    put_subject(out, subject, settings->for_student);
    if (settings->level != 1)
        fprintf(out, " -d %u", settings->level);
    if (settings->alignment)
        fprintf(out, " --align %" PRIu64, settings->alignment);
    if (settings->heap_limit && !failure->test)
        fprintf(out, " --heap %" PRIu64, settings->heap_limit);
    if (failure->test)
        put_option(out, "--contract", failure->test);
    else if (failure->repro.count > 0)
        put_ops(out, &failure->repro);
    else
        put_option(out, "-c", failure->trace->name);
    fclose(out);
    return command;
}

/* A contract test is run again whole, since a trace cannot spell all that it does. */
static void add_commands(const struct subject *subject, struct failure *failure, uint32_t op) {
    failure->rerun = command_for(subject, failure);
    if (failure->test || failure->repro.count == 0)
        op = failure->op;
    if (subject_has_heap(subject))
        failure->debug = xformat("%s --gdb %" PRIu32, failure->rerun, op == NO_OP ? 0 : op + 1);
}

/* ---- The search ---- */

/* Any allocator runs out of memory on a large enough trace. So a candidate counts only if the
 * witness fits it into the same heap, or else, when there is none, if it asks for no more. */
static bool shrink(struct search *search, struct trace *shrunk) {
    const struct failure *failure = search->failure;
    const struct progress *progress = &failure->outcome.progress;
    bool whole = progress->pass != PASS_FIRST || progress->phase == PHASE_END;
    uint32_t op_count = whole                  ? failure->trace->op_count
                        : failure->op == NO_OP ? 1
                                               : failure->op + 1;
    struct shrink_test test = {ops_to_fail, out_of_time, search, 0};
    if (search->witness) {
        test.scale = failure->outcome.verdict.detail ? failure->settings.heap_limit : 0;
        if (trace_shrink(failure->trace, op_count, &test, shrunk))
            return true;
        search->witness = NULL;
        search->most_live = trace_peak(failure->trace, 1);
        test.scale = 0;
    }
    return trace_shrink(failure->trace, op_count, &test, shrunk);
}

struct trace reproduce(struct subject *subject, struct failure *failure, bool blame_build_fails,
                       double deadline) {
    struct subject witness = {.name = xstrdup(WITNESS), .kind = SUBJECT_BUILTIN};
    struct error ignored;
    struct search search = {.subject = subject,
                            .failure = failure,
                            .by_budget = failure->kind == FAIL_TIMEOUT && blame_build_fails,
                            .deadline = deadline,
                            .most_live = UINT64_MAX};
    if (failure->kind == FAIL_OUT_OF_MEMORY && subject_open(&witness, &ignored) == COMPILED)
        search.witness = &witness;
    struct trace shrunk = {0};
    if (failure->outcome.progress.pass != PASS_TIMED && shrink(&search, &shrunk) &&
        shrunk.op_count <= LONGEST_REPRO)
        for (uint32_t i = 0; i < shrunk.op_count; i++)
            strings_add(&failure->repro, "%s", trace_op_text(&shrunk, i).text);
    add_commands(subject, failure, search.failing_op);
    subject_free(&witness);
    return shrunk;
}
