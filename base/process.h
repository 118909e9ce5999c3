/* Child processes. Each runs in a process group of its own, which dies with this program. No
 * shell is involved. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"

struct spawn {
    char *const *argv;     /* argv[0] is looked up in PATH */
    char *const *settings; /* NAME=VALUE additions to the environment, ended by NULL; or NULL */
    const char *directory; /* where to run, or NULL */
    const int *fds;        /* the child's descriptor i is fds[i]; -1 stands for /dev/null */
    int fd_count;          /* at most SPAWN_FDS */
    uint64_t memory_limit; /* bytes of address space, or 0 */
    uint64_t file_limit;   /* bytes in any file that it writes, or 0 */
    bool foreground;       /* stay in our process group, so as to use the terminal */
};

enum { SPAWN_FDS = 8 };

/* Returns the child's pid, or -1 when it could not be started. */
pid_t process_start(const struct spawn *spawn, struct error *error);

/* Whether the child has ended. It must still be passed to process_stop. */
bool process_ended(pid_t pid);

/* Waits for the child, kills the rest of its group, and returns its wait status. */
int process_wait(pid_t pid);

/* The same without waiting: a child that is still running is killed. */
int process_stop(pid_t pid);

/* A pipe that children do not inherit, unless it is in their `fds`. */
bool process_pipe(int fds[2], struct error *error);
bool process_socket_pair(int fds[2], struct error *error); /* the same, in both directions */

struct captured {
    char *output; /* stdout and stderr together, to be freed */
    int status;   /* the wait status */
    bool timed_out;
};

/* Runs a command to its end or for `seconds`, and keeps the first `limit` bytes that it prints.
 * The spawn's `fds` are not used. Returns false only if it could not be started. */
bool process_capture(const struct spawn *spawn, double seconds, size_t limit,
                     struct captured *captured, struct error *error);

#endif
