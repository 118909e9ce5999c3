/* Uses Linux's mremap and madvise. */
#define _GNU_SOURCE
#include "preload/malloc/system.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#define ONLY_THREAD __libc_single_threaded
#else
#define ONLY_THREAD false
#endif

enum { SPINS = 200 };

PER_THREAD bool holds_every_lock;

size_t system_page_size(void) {
    return (size_t)getpagesize();
}

uint64_t system_nanoseconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

char *system_map(size_t size) {
    int saved = errno;
    char *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    errno = saved;
    return start == MAP_FAILED ? NULL : start;
}

char *system_map_aligned(size_t size, size_t alignment, size_t offset) {
    size_t excess = alignment - smaller(alignment, system_page_size());
    char *start = system_map(size + excess);
    if (!start || excess == 0)
        return start;
    size_t before = -((uintptr_t)start + offset) & (alignment - 1);
    system_unmap(start, before);
    system_unmap(start + before + size, excess - before);
    return start + before;
}

char *system_remap(char *start, size_t old_size, size_t size) {
    int saved = errno;
    char *moved = mremap(start, old_size, size, MREMAP_MAYMOVE);
    errno = saved;
    return moved == MAP_FAILED ? NULL : moved;
}

/* munmap fails if it would leave the process with too many mappings. */
void system_unmap(char *start, size_t size) {
    int saved = errno;
    if (size > 0 && munmap(start, size) != 0)
        system_discard(start, start + size);
    errno = saved;
}

size_t system_discard(const char *start, const char *end) {
    size_t page = system_page_size();
    uintptr_t first = round_up((uintptr_t)start, page), last = (uintptr_t)end & ~(page - 1);
    if (first >= last)
        return 0;
    int saved = errno;
    madvise((void *)first, last - first, MADV_DONTNEED);
    errno = saved;
    return last - first;
}

static void pause_briefly(void) {
#if defined __x86_64__ || defined __i386__
    __builtin_ia32_pause();
#elif defined __aarch64__
    __asm__ volatile("isb");
#endif
}

/* A lock is mostly held for less time than it takes to fall asleep. With one thread, glibc's
 * pthread_mutex_lock is the quicker, since it uses no atomic instruction. */
void lock(pthread_mutex_t *mutex) {
    if (holds_every_lock)
        return;
    for (int i = 0; !ONLY_THREAD && i < SPINS; i++) {
        if (pthread_mutex_trylock(mutex) == 0)
            return;
        pause_briefly();
    }
    pthread_mutex_lock(mutex);
}

void unlock(pthread_mutex_t *mutex) {
    if (!holds_every_lock)
        pthread_mutex_unlock(mutex);
}

_Noreturn void misuse(const char *call, const void *pointer, const char *problem) {
    char line[160];
    snprintf(line, sizeof line, "libmlab: %s(%p): %s\n", call, pointer, problem);
    while (write(STDERR_FILENO, line, strlen(line)) < 0 && errno == EINTR)
        continue;
    abort();
}
