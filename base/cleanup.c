#include "base/cleanup.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

/* Changed only while signals are blocked, since the handler reads it. */
static struct {
    pid_t owner; /* a forked child inherits the lists, but not the duty */
    pid_t *groups;
    size_t group_count;
    char **paths;
    size_t path_count;
    char *scratch;
} duty;

static void kill_groups(void) {
    for (size_t i = 0; i < duty.group_count; i++)
        kill(-duty.groups[i], SIGKILL);
    for (size_t i = 0; i < duty.group_count; i++)
        waitpid(duty.groups[i], NULL, 0);
}

static void at_exit(void) {
    if (duty.owner != getpid())
        return;
    kill_groups();
    for (size_t i = 0; i < duty.path_count; i++)
        remove_tree(duty.paths[i]);
}

/* Walking a tree takes malloc, which a signal handler must not call, so rm does it. */
static void remove_from_handler(const char *path) {
    if (unlink(path) == 0)
        return;
    pid_t child = fork();
    if (child == 0) {
        execl("/bin/rm", "rm", "-rf", "--", path, (char *)NULL);
        _exit(127);
    }
    if (child > 0)
        waitpid(child, NULL, 0);
}

static void on_signal(int number) {
    if (duty.owner == getpid()) {
        kill_groups();
        for (size_t i = 0; i < duty.path_count; i++)
            remove_from_handler(duty.paths[i]);
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void take_duty(void) {
    duty.owner = getpid();
    duty.group_count = 0;
    while (duty.path_count)
        free(duty.paths[--duty.path_count]);
    free(duty.scratch);
    duty.scratch = NULL;
    atexit(at_exit);
    struct sigaction action = {.sa_handler = on_signal}, old;
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++)
        if (sigaction(SIGNALS[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(SIGNALS[i], &action, NULL);
}

static sigset_t begin_change(void) {
    sigset_t all, old;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &old);
    if (duty.owner != getpid())
        take_duty();
    return old;
}

static void end_change(sigset_t old) {
    sigprocmask(SIG_SETMASK, &old, NULL);
}

void cleanup_add_group(pid_t group) {
    sigset_t old = begin_change();
    PUSH(duty.groups, duty.group_count, group);
    end_change(old);
}

void cleanup_forget_group(pid_t group) {
    sigset_t old = begin_change();
    for (size_t i = duty.group_count; i-- > 0;)
        if (duty.groups[i] == group)
            duty.groups[i] = duty.groups[--duty.group_count];
    end_change(old);
}

void cleanup_add_path(const char *path) {
    sigset_t old = begin_change();
    PUSH(duty.paths, duty.path_count, xstrdup(path));
    end_change(old);
}

void cleanup_remove_path(const char *path) {
    sigset_t old = begin_change();
    for (size_t i = duty.path_count; i-- > 0;) {
        if (strcmp(duty.paths[i], path) == 0) {
            remove_tree(path);
            free(duty.paths[i]);
            duty.paths[i] = duty.paths[--duty.path_count];
        }
    }
    end_change(old);
}

char *scratch_path(const char *name, struct error *error) {
    if (!duty.scratch || duty.owner != getpid()) {
        const char *root = getenv("TMPDIR");
        root = root && *root ? root : "/tmp";
        char *made = path_join(root, "malloclab-XXXXXX");
        char *folder = mkdtemp(made) ? realpath(made, NULL) : NULL;
        if (!folder)
            error_set(error, "cannot make a temporary folder in %s: %s", root, strerror(errno));
        free(made);
        if (!folder)
            return NULL;
        cleanup_add_path(folder);
        duty.scratch = folder;
    }
    return path_join(duty.scratch, name);
}

int scratch_file(struct error *error) {
    char *path = scratch_path("unnamed", error);
    if (!path)
        return -1;
    int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        error_set_errno(error, path);
    unlink(path);
    free(path);
    return fd;
}
