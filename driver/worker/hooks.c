/* Where an instrumented module reports its memory accesses. Each goes on to the watcher. */
#include <string.h>

#include "driver/module/intercepted.h"
#include "driver/worker/worker.h"
#include "memlib.h"

static void report(const void *address, size_t size, bool is_store) {
    if (worker.watcher.access && size > 0)
        worker.watcher.access(address, size, is_store);
}

static void *copy(void *to, const void *from, size_t size) {
    if (worker.watcher.copy)
        worker.watcher.copy();
    report(from, size, false);
    report(to, size, true);
    return memmove(to, from, size);
}

static void *fill(void *to, int byte, size_t size) {
    report(to, size, true);
    return memset(to, byte, size);
}

/* Declares and begins a function for modules to call. */
#define HOOK(type, name, ...)                                                                      \
    EXPORTED type __wrap_##name(__VA_ARGS__);                                                      \
    type __wrap_##name(__VA_ARGS__)

#define ACCESS_HOOK(name, size, is_store)                                                          \
    HOOK(void, name, const void *address) {                                                        \
        report(address, size, is_store);                                                           \
    }
ACCESS_CALLS(ACCESS_HOOK)

#define COPY_HOOK(name)                                                                            \
    HOOK(void *, name, void *to, const void *from, size_t size) {                                  \
        return copy(to, from, size);                                                               \
    }
COPYING_CALLS(COPY_HOOK)

#define FILL_HOOK(name)                                                                            \
    HOOK(void *, name, void *to, int byte, size_t size) {                                          \
        return fill(to, byte, size);                                                               \
    }
FILLING_CALLS(FILL_HOOK)

HOOK(void, bzero, void *to, size_t size) {
    fill(to, 0, size);
}

HOOK(void, __asan_loadN_noabort, const void *address, size_t size) {
    report(address, size, false);
}

HOOK(void, __asan_storeN_noabort, const void *address, size_t size) {
    report(address, size, true);
}

HOOK(void, __asan_handle_no_return, void) {}

HOOK(uint64_t, mem_read, const void *address, size_t size) {
    report(address, size, false);
    return mem_read(address, size);
}

HOOK(void, mem_write, void *address, uint64_t value, size_t size) {
    report(address, size, true);
    mem_write(address, value, size);
}

HOOK(void, __sanitizer_cov_trace_pc, void) {
    if (worker.watcher.basic_block)
        worker.watcher.basic_block(__builtin_return_address(0));
}
