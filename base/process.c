/* fork and exec, not posix_spawn, which cannot set a limit, a folder or a parent-death signal. */
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/platform.h"
#include "clock.h"

static bool keep_from_children(const int fds[2]) {
    fcntl(fds[0], F_SETFD, FD_CLOEXEC);
    fcntl(fds[1], F_SETFD, FD_CLOEXEC);
    return true;
}

bool process_pipe(int fds[2], struct error *error) {
    return pipe(fds) == 0 ? keep_from_children(fds) : fail_errno(error, "pipe");
}

bool process_socket_pair(int fds[2], struct error *error) {
    return socketpair(AF_UNIX, SOCK_STREAM, 0, fds) == 0 ? keep_from_children(fds)
                                                         : fail_errno(error, "socketpair");
}

/* All are first moved out of the way, since one's source may be another's target. */
static bool arrange_descriptors(const struct spawn *spawn) {
    int moved[SPAWN_FDS];
    for (int i = 0; i < spawn->fd_count; i++) {
        int fd = spawn->fds[i] >= 0 ? spawn->fds[i] : open("/dev/null", O_RDWR | O_CLOEXEC);
        moved[i] = fcntl(fd, F_DUPFD_CLOEXEC, SPAWN_FDS);
    }
    for (int i = 0; i < spawn->fd_count; i++)
        if (dup2(moved[i], i) < 0)
            return false;
    return true;
}

/* Returns only on failure, with errno set. */
static void become(const struct spawn *spawn) {
    if (!spawn->foreground)
        setpgid(0, 0);
    platform_die_with_parent();
    signal(SIGPIPE, SIG_DFL);
    for (char *const *setting = spawn->settings; setting && *setting; setting++)
        putenv(*setting);
    struct rlimit limit = {(rlim_t)spawn->memory_limit, (rlim_t)spawn->memory_limit};
    if (spawn->memory_limit)
        setrlimit(RLIMIT_AS, &limit); /* fails only when the limit is lower already */
    if (spawn->file_limit)
        setrlimit(RLIMIT_FSIZE,
                  &(struct rlimit){(rlim_t)spawn->file_limit, (rlim_t)spawn->file_limit});
    if (arrange_descriptors(spawn) && (!spawn->directory || chdir(spawn->directory) == 0))
        execvp(spawn->argv[0], spawn->argv);
}

pid_t process_start(const struct spawn *spawn, struct error *error) {
    int report[2]; /* carries errno back, or closes at the exec */
    if (!process_pipe(report, error))
        return -1;
    pid_t pid = fork();
    if (pid == 0) {
        int fd = fcntl(report[1], F_DUPFD_CLOEXEC, SPAWN_FDS);
        become(spawn);
        _exit(write(fd, &errno, sizeof errno) > 0 ? 127 : 126);
    }
    int reason = pid < 0 ? errno : 0;
    if (pid > 0 && !spawn->foreground) {
        setpgid(pid, pid);
        cleanup_add_group(pid);
    }
    close(report[1]);
    while (pid > 0 && read(report[0], &reason, sizeof reason) < 0 && errno == EINTR)
        continue;
    close(report[0]);
    if (!reason)
        return pid;
    if (pid > 0)
        process_stop(pid);
    error_set(error, "cannot run %s: %s", spawn->argv[0], strerror(reason));
    return -1;
}

/* The child is left unreaped, which keeps its pid, and so its group's, from being used again. */
static bool has_ended(pid_t pid, int options) {
    siginfo_t info = {0};
    while (waitid(P_PID, (id_t)pid, &info, WEXITED | WNOWAIT | options) != 0)
        if (errno != EINTR)
            return true;
    return info.si_pid == pid;
}

bool process_ended(pid_t pid) {
    return has_ended(pid, WNOHANG);
}

int process_wait(pid_t pid) {
    has_ended(pid, 0);
    return process_stop(pid);
}

int process_stop(pid_t pid) {
    kill(-pid, SIGKILL);
    kill(pid, SIGKILL);
    cleanup_forget_group(pid);
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

/* Copies output until the child has ended and the pipe is dry. Returns false if time ran out. */
static bool collect(pid_t pid, int fd, double seconds, FILE *out, size_t limit) {
    struct pollfd waiting = {.fd = fd, .events = POLLIN};
    for (double end = clock_now() + seconds; clock_now() < end;) {
        bool ended = process_ended(pid);
        char chunk[1 << 16];
        if (poll(&waiting, 1, ended ? 0 : waiting.fd < 0 ? 1 : 50) <= 0) {
            if (ended)
                return true;
            continue;
        }
        ssize_t got = read(fd, chunk, sizeof chunk);
        if (got > 0)
            limit -= fwrite(chunk, 1, (size_t)min_u64((size_t)got, limit), out);
        else if (got == 0)
            waiting.fd = -1;
    }
    return false;
}

bool process_capture(const struct spawn *spawn, double seconds, size_t limit,
                     struct captured *captured, struct error *error) {
    *captured = (struct captured){0};
    int output[2];
    if (!process_pipe(output, error))
        return false;
    struct spawn redirected = *spawn;
    redirected.fds = (const int[]){-1, output[1], output[1]};
    redirected.fd_count = 3;
    pid_t pid = process_start(&redirected, error);
    close(output[1]);
    if (pid > 0) {
        size_t length;
        FILE *out = xmemstream(&captured->output, &length);
        captured->timed_out = !collect(pid, output[0], seconds, out, limit);
        fclose(out);
        captured->status = process_stop(pid);
    }
    close(output[0]);
    return pid > 0;
}
