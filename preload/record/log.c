/* The log is a file, written through a shared mapping. So there is no buffer to lose at exec,
 * _exit, a crash or a kill, and no descriptor for the program to close: the file is opened by
 * name, for a moment, each time that it must grow. Linux only. */
#define _GNU_SOURCE
#include "preload/record/log.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "trace/call_log.h"

enum { GROWTH = 7, LARGEST_WINDOW = 8 << 20 };

/* All zeros is a log that has not started, with its lock free. A fork resets it to that. */
struct log {
    pthread_mutex_t lock;
    enum { UNSTARTED, RECORDING, STOPPED } stage;
    struct call_log_header *header;
    struct call_log_entry *window, *next, *end; /* the mapped end of the file */
    uint64_t entries;
    off_t file_size;
    char path[PATH_MAX + 64];
};

static struct log *current; /* NULL unless this process is to be recorded */
static char folder[PATH_MAX];

/* Disk space is taken now, since a full disk would otherwise be a SIGBUS in the program. */
static int lengthen(int fd, off_t from, off_t length) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)(from + length) > limit.rlim_cur)
        return EFBIG; /* and this would be a SIGXFSZ */
    int reason;
    do
        reason = posix_fallocate(fd, from, length);
    while (reason == EINTR);
    return reason;
}

/* Maps a part of the file, which grows to hold it. Returns NULL with errno set on failure. */
static void *map_part(off_t from, off_t length, int open_flags) {
    int fd = open(current->path, O_RDWR | O_CLOEXEC | open_flags, 0600);
    if (fd < 0)
        return NULL;
    void *part = MAP_FAILED;
    int reason = lengthen(fd, from, length);
    if (!reason)
        part = mmap(NULL, (size_t)length, PROT_READ | PROT_WRITE, MAP_SHARED, fd, from);
    reason = reason ? reason : errno;
    close(fd);
    errno = reason;
    if (part == MAP_FAILED)
        return NULL;
    madvise(part, (size_t)length, MADV_DONTFORK);
    current->file_size = from + length;
    current->next = part;
    current->end = current->next + (size_t)length / sizeof *current->next;
    return part;
}

static void next_window(void) {
    if (current->window)
        munmap(current->window, (size_t)(current->end - current->window) * sizeof *current->end);
    off_t length = GROWTH * current->file_size;
    current->window =
        map_part(current->file_size, length < LARGEST_WINDOW ? length : LARGEST_WINDOW, 0);
    if (!current->window) {
        current->header->stopped_by = errno;
        current->stage = STOPPED;
    }
}

static const char *program_name(void) {
    const char *path = (const char *)getauxval(AT_EXECFN);
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash ? slash + 1 : path ? path : "program";
}

static void start(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    snprintf(current->path, sizeof current->path, "%s/%012lld.%09ld-%d", folder,
             (long long)now.tv_sec, now.tv_nsec, getpid());
    struct call_log_header *header = map_part(0, sysconf(_SC_PAGESIZE), O_CREAT | O_EXCL);
    current->stage = header ? RECORDING : STOPPED;
    if (!header)
        return;
    snprintf(header->program, sizeof header->program, "%s", program_name());
    current->header = header;
    current->next = (struct call_log_entry *)(header + 1);
}

static void forget_parent(void) {
    memset(current, 0, sizeof *current);
}

/* The kernel wipes the state in a child, even after _Fork or clone, and before any fork handler
 * can allocate. Our own handler serves kernels before 4.14. */
static void set_up(void) {
    const char *name = getenv(CALL_LOG_FOLDER);
    if (!name || snprintf(folder, sizeof folder, "%s", name) >= (int)sizeof folder)
        return;
    void *state =
        mmap(NULL, sizeof *current, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (state == MAP_FAILED)
        return;
    current = state;
    if (madvise(state, sizeof *current, MADV_WIPEONFORK) != 0)
        pthread_atfork(NULL, NULL, forget_parent);
}

/* malloc leaves errno alone when it succeeds, and is no place for a thread to be cancelled. */
static void unnoticed(void (*step)(void)) {
    int saved_errno = errno, cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    step();
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved_errno;
}

bool log_lock(void) {
    /* This is done by the first call or by the library's constructor, before there are threads. */
    static bool is_set_up;
    if (!is_set_up && environ) {
        is_set_up = true;
        unnoticed(set_up);
    }
    if (!current)
        return false;
    pthread_mutex_lock(&current->lock);
    if (current->stage == UNSTARTED)
        unnoticed(start);
    return true;
}

void log_append(uintptr_t address, uint64_t size) {
    if (current->stage == RECORDING && current->next == current->end)
        unnoticed(next_window);
    if (current->stage != RECORDING)
        return;
    *current->next++ = (struct call_log_entry){address, size};
    atomic_store_explicit(&current->header->entries, ++current->entries, memory_order_release);
}

void log_unlock(void) {
    pthread_mutex_unlock(&current->lock);
}
