#include "driver/trial.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/home.h"
#include "base/number.h"
#include "base/platform.h"
#include "memlib.h"

/* What a second mm_init gets wrong shows early, so a long trace is not checked twice over. */
enum { SECOND_PASS_OPS = 20000 };

/* The C standard lets a library align a block of 8 bytes or fewer to 8. */
enum { LIBRARY_ALIGNMENT = 8 };

/* An allocator that has hung once has failed already, and is not waited for again. */
static const double PATIENCE_SECONDS = 5, PATIENCE_AFTER_A_HANG = 0.25;

uint64_t alignment_for(const struct subject *subject, const struct settings *settings) {
    if (settings->alignment && subject->lab)
        return settings->alignment;
    return subject->lab ? subject->lab->alignment : LIBRARY_ALIGNMENT;
}

uint64_t heap_limit_for(const struct subject *subject, const struct settings *settings) {
    if (settings->heap_limit)
        return settings->heap_limit;
    uint64_t usual = subject->m32 ? (uint64_t)1 << 30 : MEM_DEFAULT_LIMIT;
    struct rlimit allowed; /* under ulimit -v, half is left for the checker */
    bool limited = getrlimit(RLIMIT_AS, &allowed) == 0 && allowed.rlim_cur != RLIM_INFINITY;
    return limited ? min_u64(usual, allowed.rlim_cur / 2) : usual;
}

static void list_globals(struct job *job, const struct symbols *symbols) {
    for (size_t i = 0; i < symbols->count && job->global_count < MOST_GLOBALS; i++) {
        const struct symbol *symbol = &symbols->items[i];
        if (symbol->kind != SYMBOL_VARIABLE || !symbol_is_users_variable(symbol))
            continue;
        job->globals[job->global_count].address = (uint32_t)symbol->address;
        job->globals[job->global_count++].size = (uint32_t)min_u64(symbol->size, 4096);
    }
}

/* Every worker is timed on the same CPU, since two CPUs may differ in speed. */
static int timing_cpu(void) {
    static int cpu = -1;
    return cpu = cpu < 0 ? platform_current_cpu() : cpu;
}

void trial_prepare(struct trial *trial, struct subject *subject, const struct plan *plan,
                   const struct settings *settings) {
    uint32_t ops = plan->trace->op_count;
    *trial = (struct trial){
        .job = {.heap_limit = heap_limit_for(subject, settings),
                .alignment = alignment_for(subject, settings),
                .peak = plan->peak,
                .watch_old = NO_OFFSET,
                .watch_new = NO_OFFSET,
                .watch_op = NO_OP,
                .op_count = ops,
                .step_count = plan->step_count,
                .slot_count = plan->slot_count,
                .second_op_count = settings->twice ? (uint32_t)min_u64(ops, SECOND_PASS_OPS) : 0,
                .subject_kind = subject->kind,
                .level = subject->unseen && subject->kind == SUBJECT_LIBC ? 0 : settings->level,
                .cpu = timing_cpu(),
                .unguarded = settings->only != NULL},
        .link = {.patience = subject->has_hung ? PATIENCE_AFTER_A_HANG : PATIENCE_SECONDS,
                 .deadline = settings->deadline},
        .subject = subject,
        .plan = plan,
        .relay = {.name = subject->name, .shown = &subject->printed}};
    snprintf(trial->job.name, sizeof trial->job.name, "%s", subject->name);
}

char *trial_find_programs(struct trial *trial, struct error *error) {
    const char *module = subject_module(trial->subject, trial->build, error);
    if (!module)
        return NULL;
    snprintf(trial->job.path, sizeof trial->job.path, "%s", module);
    if (trial->build == BUILD_PLAIN)
        list_globals(&trial->job, &trial->subject->symbols);
    return home_path(trial->subject->m32 ? "build/worker32" : "build/worker");
}

static bool start(struct trial *trial, struct error *error) {
    char *worker = trial_find_programs(trial, error);
    trial->link.relay = trial->voice == VOICE_NEVER ? NULL : &trial->relay;
    bool started = worker && link_start(&trial->link, worker, trial->subject->environment.items,
                                        &trial->job, trial->plan->fd, error);
    free(worker);
    return started;
}

/* ---- The allocator could have written anywhere in the mailbox. ---- */

static void clamp_op(uint32_t *op, uint32_t op_count) {
    *op = *op < op_count ? *op : NO_OP;
}

static void clamp_stack(struct stack *stack) {
    stack->depth = stack->depth <= MOST_FRAMES ? stack->depth : 0;
}

static void clamp_sighting(struct sighting *sighting, uint32_t op_count) {
    clamp_op(&sighting->access.op, op_count);
    clamp_op(&sighting->victim.op, op_count);
    clamp_stack(&sighting->stack);
}

static void take_outcome(struct trial *trial) {
    const struct mailbox *mailbox = trial->link.mailbox;
    struct outcome *outcome = &trial->outcome;
    *outcome =
        (struct outcome){mailbox->progress, mailbox->verdict, mailbox->evidence, mailbox->figures};
    uint32_t op_count = trial->job.op_count;
    if (outcome->progress.op >= op_count)
        outcome->progress.op = NO_OP;
    outcome->progress.phase %= PHASES;
    clamp_op(&outcome->verdict.block.op, op_count);
    clamp_op(&outcome->verdict.other.op, op_count);
    clamp_stack(&outcome->verdict.stack);
    outcome->verdict.text[sizeof outcome->verdict.text - 1] = '\0';
    if (outcome->verdict.kind == FAIL_RULE)
        outcome->verdict.detail = (int32_t)((uint32_t)outcome->verdict.detail % RULES);
    clamp_sighting(&outcome->evidence.damage, op_count);
    clamp_sighting(&outcome->evidence.stray_read, op_count);
    clamp_sighting(&outcome->evidence.watched, op_count);
    clamp_sighting(&outcome->evidence.last_copy, op_count);
    clamp_stack(&outcome->evidence.trail);
    clamp_stack(&outcome->evidence.loop);
}

static enum ending ask(struct trial *trial, enum request request, struct error *error) {
    trial->relay.held = trial->voice == VOICE_ON_FAILURE || request != REQUEST_CHECK;
    enum ending ending = link_request(&trial->link, request);
    relay_finish(&trial->relay, ending != ENDED_WELL);
    take_outcome(trial);
    if (ending != ENDED_IN_FAILURE || trial->outcome.verdict.kind != FAIL_RESOURCES)
        return ending;
    error_set(error, "%s", trial->outcome.verdict.text);
    return ENDED_IN_ERROR;
}

enum ending trial_request(struct trial *trial, enum request request, struct error *error) {
    if (!trial->link.mailbox) {
        if (!start(trial, error))
            return ENDED_IN_ERROR;
        enum ending ending = ask(trial, REQUEST_LOAD, error);
        if (ending != ENDED_WELL || request == REQUEST_LOAD)
            return ending;
    }
    enum ending ending = ask(trial, request, error);
    if (ending == ENDED_WELL && request == REQUEST_CHECK && trial->job.second_op_count > 0)
        return ask(trial, REQUEST_RECHECK, error);
    return ending;
}

void trial_end(struct trial *trial) {
    if (trial->link.mailbox)
        link_close(&trial->link);
}

enum ending trial_check_once(struct trial *trial, struct error *error) {
    enum ending ending = trial_request(trial, REQUEST_CHECK, error);
    trial_end(trial);
    return ending;
}
