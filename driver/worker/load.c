/* Finds the allocator's functions, and readies its heap. Uses dladdr, and glibc's mallopt. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "driver/worker/worker.h"
#include "memlib.h"

static const char *module_holding(const void *address) {
    Dl_info info;
    return dladdr(address, &info) ? info.dli_fbase : NULL;
}

uint32_t module_address(const void *pc) {
    bool inside = worker.module && module_holding(pc) == worker.module;
    return inside ? (uint32_t)((const char *)pc - worker.module) : 0;
}

static void *loaded(void *result) {
    if (!result)
        worker_fail_saying(FAIL_LOAD, dlerror());
    return result;
}

static void load_module(void) {
    const struct job *job = worker.job;
    if (job->heap_limit > SIZE_MAX || mem_init_limit((size_t)job->heap_limit) != 0)
        worker_fail_saying(FAIL_RESOURCES, "there is no room for the heap; try a smaller --heap");
    worker.heap = mem_heap_lo();
    void *module = loaded(dlopen(job->path, RTLD_NOW));
    const struct allocator *allocator;
    if (job->subject_kind == SUBJECT_BUILTIN) {
        const struct allocator *(*named)(const char *);
        *(void **)&named = loaded(dlsym(module, "builtin_named"));
        allocator = named(job->name);
    } else {
        allocator = loaded(dlsym(module, job->unguarded ? "mlab_unguarded" : "mlab_guarded"));
    }
    if (!allocator)
        worker_fail_saying(FAIL_LOAD, "the built-in allocators are out of date; run make");
    worker.allocator = *allocator;
    worker.module = module_holding(allocator);
}

/* By default glibc spends most of a replay giving pages back and faulting them in again. */
static void load_libc(void) {
#ifdef __GLIBC__
    mallopt(M_TRIM_THRESHOLD, -1);
    mallopt(M_MMAP_MAX, 0);
#endif
    worker.allocator = (struct allocator){.malloc = malloc, .free = free, .realloc = realloc};
}

/* dlsym also searches what a library depends on, so it may well find libc's function. */
static void *own_function(void *library, const char *prefix, const char *name) {
    char symbol[32];
    snprintf(symbol, sizeof symbol, "%s%s", prefix, name);
    void *function = dlsym(library, symbol);
    Dl_info info;
    struct stat found, wanted;
    bool own = function && dladdr(function, &info) && stat(info.dli_fname, &found) == 0 &&
               stat(worker.job->path, &wanted) == 0 && found.st_ino == wanted.st_ino &&
               found.st_dev == wanted.st_dev;
    return own ? function : NULL;
}

/* The driver has preloaded it, since some libraries cannot be loaded later. */
static void load_library(void) {
    static const char *const PREFIXES[] = {"", "mi_", "tc_", "je_", NULL};
    struct allocator *allocator = &worker.allocator;
    void *library = loaded(dlopen(worker.job->path, RTLD_NOW));
    for (const char *const *prefix = PREFIXES; *prefix; prefix++) {
        *(void **)&allocator->malloc = own_function(library, *prefix, "malloc");
        *(void **)&allocator->free = own_function(library, *prefix, "free");
        *(void **)&allocator->realloc = own_function(library, *prefix, "realloc");
        if (allocator->malloc && allocator->free)
            return;
    }
    worker_fail_saying(FAIL_LOAD, "it has no malloc and free of its own: calls would land in libc");
}

static void *take_nothing(size_t size) {
    return (void *)size;
}

static void free_nothing(void *payload) {
    (void)payload;
}

static void *resize_nothing(void *payload, size_t size) {
    (void)size;
    return payload;
}

void load_allocator(void) {
    static const struct allocator FLOOR = {
        .malloc = take_nothing, .free = free_nothing, .realloc = resize_nothing};
    worker.mailbox->progress.beat++; /* constructors may run */
    if (worker.job->subject_kind == SUBJECT_LIBC)
        load_libc();
    else if (worker.job->subject_kind == SUBJECT_LIBRARY)
        load_library();
    else if (worker.job->subject_kind == SUBJECT_FLOOR)
        worker.allocator = FLOOR;
    else
        load_module();
    worker.mailbox->progress.beat++;
}
