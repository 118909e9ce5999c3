/* How a worker ends on a failure: found by a check, a signal or a call to exit. The stack comes
 * from the compiler's unwinder. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <unwind.h>

#include "driver/module/intercepted.h"
#include "driver/worker/worker.h"

enum { MOST_STEPS = 4 * MOST_FRAMES, SIGNAL_STACK = 1 << 18 };

struct walk {
    struct stack *stack;
    int steps;
};

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument) {
    struct walk *walk = argument;
    int interrupted; /* otherwise the address is that of the instruction after a call */
    uintptr_t pc = _Unwind_GetIPInfo(context, &interrupted);
    uint32_t address = module_address((const void *)(pc - !interrupted));
    if (address)
        walk->stack->pcs[walk->stack->depth++] = address;
    bool full = walk->stack->depth == MOST_FRAMES || ++walk->steps == MOST_STEPS;
    return full ? _URC_END_OF_STACK : _URC_NO_REASON;
}

void capture_stack(struct stack *stack) {
    stack->depth = 0;
    _Unwind_Backtrace(add_frame, &(struct walk){.stack = stack});
}

void worker_fail(enum failure_kind kind) {
    struct verdict *verdict = &worker.mailbox->verdict;
    verdict->kind = kind;
    if (verdict->stack.depth == 0)
        capture_stack(&verdict->stack);
    if (worker.watcher.finish)
        worker.watcher.finish();
    _exit(1);
}

void worker_fail_saying(enum failure_kind kind, const char *text) {
    snprintf(worker.mailbox->verdict.text, sizeof worker.mailbox->verdict.text, "%s", text);
    worker_fail(kind);
}

/* The driver sends SIGALRM when a call has taken too long. */
static void on_signal(int number, siginfo_t *info, void *context) {
    (void)context;
    struct verdict *verdict = &worker.mailbox->verdict;
    if (verdict->kind != FAIL_NONE) /* the stack was too damaged to walk */
        _exit(1);
    verdict->detail = number;
    verdict->block.offset = NO_OFFSET;
    if ((number == SIGSEGV || number == SIGBUS) && info->si_code > 0 && info->si_code < 0x80) {
        verdict->position = (uintptr_t)info->si_addr;
        verdict->block.offset = info->si_addr ? heap_offset(info->si_addr) : INT64_MAX;
    }
    worker_fail(number == SIGALRM ? FAIL_TIMEOUT : FAIL_CRASH);
}

/* Only the stack is noted: the driver sees the exit and its status for itself. */
#define NOTE_EXIT(name)                                                                            \
    EXPORTED void __wrap_##name(int status);                                                       \
    void __wrap_##name(int status) {                                                               \
        capture_stack(&worker.mailbox->verdict.stack);                                             \
        _exit(status);                                                                             \
    }
EXITING_CALLS(NOTE_EXIT)

EXPORTED void __wrap_abort(void);
void __wrap_abort(void) {
    capture_stack(&worker.mailbox->verdict.stack);
    abort();
}

EXPORTED void __wrap___assert_fail(const char *claim, const char *file, unsigned line,
                                   const char *function);
void __wrap___assert_fail(const char *claim, const char *file, unsigned line,
                          const char *function) {
    fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, claim);
    __wrap_abort();
}

void catch_failures(void) {
    static const int SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGALRM, 0};
    stack_t spare = {.ss_sp = worker_table(SIGNAL_STACK, 1), .ss_size = SIGNAL_STACK};
    sigaltstack(&spare, NULL);
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (const int *number = SIGNALS; *number; number++)
        sigaction(*number, &action, NULL);
}
