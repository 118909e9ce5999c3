#include "driver/diagnose/debugger.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/process.h"

/* Ctrl-C is meant for gdb. A handler, unlike SIG_IGN, is not passed on to it. */
static void do_nothing(int number) {
    (void)number;
}

static void add_gdb_command(struct strings *command, const char *verb, const char *object) {
    strings_add(command, "-ex");
    strings_add(command, "%s%s", verb, object);
}

/* The first breakpoint is in the worker, just ahead of the call; the second is within it. */
static void word_command(struct strings *command, const struct trial *trial, const char *worker) {
    static const char *const FUNCTIONS[] = {[OP_MALLOC] = "malloc",
                                            [OP_FREE] = "free",
                                            [OP_REALLOC] = "realloc",
                                            [OP_CALLOC] = "calloc"};
    uint32_t op = trial->job.watch_op;
    strings_split(command, "gdb -q", " ");
    add_gdb_command(command, "break ", "before_the_chosen_op");
    add_gdb_command(command, "run", "");
    if (trial->subject->kind == SUBJECT_FILE) {
        add_gdb_command(command, "tbreak mm_",
                        op == NO_OP ? "init" : FUNCTIONS[trial->plan->trace->ops[op].kind]);
        add_gdb_command(command, "continue", "");
    }
    strings_add(command, "%s", worker);
}

static bool run_gdb(struct trial *trial, struct error *error) {
    char *worker = trial_find_programs(trial, error);
    int mailbox = worker ? mailbox_file(&trial->job, error) : -1;
    pid_t pid = -1;
    if (mailbox >= 0) {
        struct strings command = {0};
        word_command(&command, trial, worker);
        const int fds[FD_COUNT] = {0, 1, 2, -1, mailbox, trial->plan->fd, -1};
        sigaction(SIGINT, &(struct sigaction){.sa_handler = do_nothing}, NULL);
        pid = process_start(
            &(struct spawn){
                .argv = command.items, .fds = fds, .fd_count = FD_COUNT, .foreground = true},
            error);
        strings_free(&command);
        close(mailbox);
    }
    if (pid > 0)
        process_wait(pid);
    free(worker);
    return pid > 0;
}

/* A failure that needs a second mm_init is stopped at in the second pass. */
static bool fails_only_in_second_pass(struct subject *subject, const struct plan *plan,
                                      const struct settings *settings) {
    struct trial trial;
    struct error ignored;
    trial_prepare(&trial, subject, plan, settings);
    trial.voice = VOICE_NEVER;
    trial.link.patience = 1;
    return trial_check_once(&trial, &ignored) == ENDED_IN_FAILURE &&
           trial.outcome.progress.pass == PASS_SECOND;
}

bool debugger_open(struct subject *subject, const struct trace *trace, uint64_t op_number,
                   const struct settings *settings, struct error *error) {
    if (op_number > trace->op_count)
        return fail(error, "--gdb: %s has only %lu ops", trace->name,
                    (unsigned long)trace->op_count);
    if (!subject_has_heap(subject))
        return fail(error, "--gdb is for mm.c, a file given to --mm, or a built-in");
    struct plan plan;
    if (subject_open(subject, error) != COMPILED || !plan_make(trace, &plan, error))
        return false;
    struct trial trial;
    trial_prepare(&trial, subject, &plan, settings);
    trial.build = subject->kind == SUBJECT_FILE ? BUILD_DEBUG : BUILD_PLAIN;
    trial.job.watching = WATCH_DEBUGGER;
    trial.job.watch_op = op_number ? (uint32_t)op_number - 1 : NO_OP;
    if (!fails_only_in_second_pass(subject, &plan, settings))
        trial.job.second_op_count = 0;
    bool ok = run_gdb(&trial, error);
    plan_free(&plan);
    return ok;
}
