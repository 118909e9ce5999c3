/* The malloc family, for LD_PRELOAD: each call goes on to the program's own allocator, and into
 * the log.
 *
 * With threads, the log must never show an address in use twice. So a free is logged before it
 * happens, a malloc after, and a realloc, which is both, holds the lock throughout. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "preload/record/log.h"
#include "trace/call_log.h"

#define EXPORT __attribute__((visibility("default")))

/* Not every libc declares these. */
void *pvalloc(size_t size); /* NOLINT(readability-redundant-declaration) */
void free_sized(void *ptr, size_t size);
void free_aligned_sized(void *ptr, size_t alignment, size_t size);

static struct {
    void *(*malloc)(size_t);
    void *(*calloc)(size_t, size_t);
    void *(*realloc)(void *, size_t);
    void *(*aligned_alloc)(size_t, size_t);
    void *(*memalign)(size_t, size_t);
    int (*posix_memalign)(void **, size_t, size_t);
    void *(*valloc)(size_t);
    void *(*pvalloc)(size_t);
    void (*free)(void *); /* found last, so it tells whether all are */
} real;

/* How many of these functions the thread is in. Only the outermost call is the program's: an
 * allocator may build one call on another. Any other TLS model could call malloc. */
static _Thread_local unsigned depth __attribute__((tls_model("initial-exec")));

/* dlsym may allocate, before there is an allocator to call. It is served from here. */
static _Alignas(max_align_t) char early_heap[4096];

static void *early_malloc(size_t size) {
    static size_t used;
    if (size >= sizeof early_heap - used)
        return NULL;
    void *block = early_heap + used;
    used += size + _Alignof(max_align_t) - size % _Alignof(max_align_t);
    return block;
}

static bool is_early(const void *block) {
    return (uintptr_t)block - (uintptr_t)early_heap < sizeof early_heap;
}

static void find(void *function_pointer, const char *name) {
    void *symbol = dlsym(RTLD_NEXT, name);
    memcpy(function_pointer, &symbol, sizeof symbol);
}

static void find_real_allocator(void) {
    int saved_errno = errno;
    find(&real.malloc, "malloc");
    find(&real.calloc, "calloc");
    find(&real.realloc, "realloc");
    find(&real.aligned_alloc, "aligned_alloc");
    find(&real.memalign, "memalign");
    find(&real.posix_memalign, "posix_memalign");
    find(&real.valloc, "valloc");
    find(&real.pvalloc, "pvalloc");
    find(&real.free, "free");
    errno = saved_errno;
}

/* Starts a call. Returns whether the real allocator can be used. */
static bool enter(void) {
    if (depth++ == 0 && !real.free)
        find_real_allocator();
    return real.free != NULL;
}

static void record(const void *block, uint64_t size) {
    if (block && depth == 1 && log_lock()) {
        log_append((uintptr_t)block, size);
        log_unlock();
    }
}

/* Ends a call that made a block. */
static void *leave(void *block, size_t size) {
    record(block, size);
    depth--;
    return block;
}

/* The log starts before main can clear the environment or give up its rights. */
__attribute__((constructor)) static void start_recording(void) {
    if (enter() && log_lock())
        log_unlock();
    depth--;
}

EXPORT void *malloc(size_t size) {
    return leave(enter() ? real.malloc(size) : early_malloc(size), size);
}

EXPORT void *calloc(size_t nmemb, size_t size) {
    return leave(enter() ? real.calloc(nmemb, size) : early_malloc(nmemb * size), nmemb * size);
}

EXPORT void *aligned_alloc(size_t alignment, size_t size) {
    return leave(enter() ? real.aligned_alloc(alignment, size) : NULL, size);
}

EXPORT void *memalign(size_t alignment, size_t size) {
    return leave(enter() ? real.memalign(alignment, size) : NULL, size);
}

EXPORT void *valloc(size_t size) {
    return leave(enter() ? real.valloc(size) : NULL, size);
}

EXPORT void *pvalloc(size_t size) {
    return leave(enter() && real.pvalloc ? real.pvalloc(size) : NULL, size);
}

EXPORT int posix_memalign(void **memptr, size_t alignment, size_t size) {
    int failure = enter() ? real.posix_memalign(memptr, alignment, size) : ENOMEM;
    leave(failure ? NULL : *memptr, size);
    return failure;
}

EXPORT void free(void *ptr) {
    if (!ptr || is_early(ptr))
        return;
    if (enter()) {
        record(ptr, CALL_FREE);
        real.free(ptr);
    }
    depth--;
}

EXPORT void free_sized(void *ptr, size_t size) {
    (void)size;
    free(ptr);
}

EXPORT void free_aligned_sized(void *ptr, size_t alignment, size_t size) {
    (void)alignment, (void)size;
    free(ptr);
}

static void *realloc_early(const char *ptr, size_t size) {
    size_t most = (size_t)(early_heap + sizeof early_heap - ptr);
    void *moved = malloc(size);
    return moved ? memmove(moved, ptr, size < most ? size : most) : NULL;
}

static void *realloc_and_record(void *ptr, size_t size) {
    if (depth > 1 || !log_lock())
        return real.realloc(ptr, size);
    uintptr_t old = (uintptr_t)ptr;
    void *result = real.realloc(ptr, size);
    if (old && (result || size == 0))
        log_append(old, result ? CALL_REALLOC : CALL_FREE);
    if (result)
        log_append((uintptr_t)result, size);
    log_unlock();
    return result;
}

EXPORT void *realloc(void *ptr, size_t size) {
    if (is_early(ptr))
        return realloc_early(ptr, size);
    void *result = enter() ? realloc_and_record(ptr, size) : early_malloc(size);
    depth--;
    return result;
}

EXPORT void *reallocarray(void *ptr, size_t nmemb, size_t size) {
    if (size && nmemb > SIZE_MAX / size) {
        errno = ENOMEM;
        return NULL;
    }
    return realloc(ptr, nmemb * size); /* NOLINT(clang-analyzer-optin.portability.UnixAPI) */
}
