/* One run of a command in the background, and what it has printed so far. It runs on a
 * pseudo-terminal where there is one, so that it shows its progress and holds no line back. */
#ifndef WEB_TASK_H
#define WEB_TASK_H

#include <sys/types.h>

#include "base/error.h"

enum { TASK_OUTPUT_LIMIT = 8 << 20 };

enum task_state { TASK_IDLE, TASK_RUNNING, TASK_ENDED, TASK_STOPPED };

/* A zeroed struct is idle. */
struct task {
    enum task_state state;
    int status;   /* once it has ended: its exit status, or 128 + its signal */
    char *output; /* stdout and stderr together */
    size_t length;

    pid_t pid;
    int fd;           /* while it runs: where output comes from, or -1 */
    double kill_time; /* by clock_now(), once it has been asked to stop */
};

/* The task must not be running. `settings` are NAME=VALUE, ended by NULL. */
bool task_start(struct task *task, char *const *argv, char *const *settings, struct error *error);

/* Takes new output, and notices the end. It never waits. */
void task_tend(struct task *task);

/* Asks it to end, so that it can tidy up. If it does not, task_tend kills it. */
void task_stop(struct task *task);

#endif
