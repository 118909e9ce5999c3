#include "web/task.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/process.h"
#include "clock.h"

enum { READS_A_TURN = 64 };

static const double SECONDS_TO_TIDY_UP = 2;

static const char CUT[] = "\n[The rest of the output is left out.]\n";

/* The ends are as a pipe's, and no byte is changed on its way. */
static bool open_terminal(int ends[2]) {
    int master = posix_openpt(O_RDWR | O_NOCTTY);
    if (master < 0)
        return false;
    const char *name = grantpt(master) == 0 && unlockpt(master) == 0 ? ptsname(master) : NULL;
    ends[0] = master;
    ends[1] = name ? open(name, O_RDWR | O_NOCTTY | O_CLOEXEC) : -1;
    struct termios modes;
    if (ends[1] < 0) {
        close(master);
    } else if (tcgetattr(ends[1], &modes) == 0) {
        modes.c_oflag &= ~(tcflag_t)OPOST;
        tcsetattr(ends[1], TCSANOW, &modes);
    }
    return ends[1] >= 0;
}

bool task_start(struct task *task, char *const *argv, char *const *settings, struct error *error) {
    int ends[2];
    if (!open_terminal(ends) && !process_pipe(ends, error))
        return false;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    struct spawn spawn = {
        .argv = argv, .settings = settings, .fds = (int[]){-1, ends[1], ends[1]}, .fd_count = 3};
    pid_t pid = process_start(&spawn, error);
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return false;
    }
    char *output = task->output ? task->output : xcalloc(TASK_OUTPUT_LIMIT + sizeof CUT, 1);
    *task = (struct task){.state = TASK_RUNNING, .output = output, .pid = pid, .fd = ends[0]};
    return true;
}

static void keep(struct task *task, const char *bytes, size_t length) {
    if (task->length > TASK_OUTPUT_LIMIT)
        return;
    size_t kept = (size_t)min_u64(length, TASK_OUTPUT_LIMIT - task->length);
    memcpy(task->output + task->length, bytes, kept);
    task->length += kept;
    if (kept < length) {
        memcpy(task->output + task->length, CUT, sizeof CUT);
        task->length += strlen(CUT);
    }
}

static void close_output(struct task *task) {
    if (task->fd >= 0)
        close(task->fd);
    task->fd = -1;
}

static void take_output(struct task *task) {
    for (int i = 0; i < READS_A_TURN && task->fd >= 0; i++) {
        char bytes[1 << 14];
        ssize_t got = read(task->fd, bytes, sizeof bytes);
        if (got > 0)
            keep(task, bytes, (size_t)got);
        else if (got < 0 && (errno == EAGAIN || errno == EINTR))
            return;
        else
            close_output(task);
    }
}

void task_tend(struct task *task) {
    if (task->state != TASK_RUNNING)
        return;
    bool over = process_ended(task->pid) || (task->kill_time > 0 && clock_now() > task->kill_time);
    take_output(task);
    if (!over)
        return;
    int status = process_stop(task->pid);
    close_output(task);
    task->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    task->state = task->kill_time > 0 && WIFSIGNALED(status) ? TASK_STOPPED : TASK_ENDED;
}

void task_stop(struct task *task) {
    if (task->state != TASK_RUNNING || task->kill_time > 0)
        return;
    kill(task->pid, SIGTERM);
    task->kill_time = clock_now() + SECONDS_TO_TIDY_UP;
}
