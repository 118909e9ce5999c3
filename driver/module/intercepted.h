/* The calls that a module makes to the worker in place of their usual target. The linker's --wrap
 * sends each NAME to __wrap_NAME. */
#ifndef DRIVER_MODULE_INTERCEPTED_H
#define DRIVER_MODULE_INTERCEPTED_H

/* clang-format off */

/* X(name, rule): an allocator may never call these. */
#define FORBIDDEN_CALLS(X) \
    X(malloc, RULE_LIBC_MALLOC) X(calloc, RULE_LIBC_MALLOC) X(realloc, RULE_LIBC_MALLOC) \
    X(free, RULE_LIBC_MALLOC) X(reallocarray, RULE_LIBC_MALLOC) X(aligned_alloc, RULE_LIBC_MALLOC) \
    X(posix_memalign, RULE_LIBC_MALLOC) X(memalign, RULE_LIBC_MALLOC) X(valloc, RULE_LIBC_MALLOC) \
    X(pvalloc, RULE_LIBC_MALLOC) X(strdup, RULE_LIBC_MALLOC) X(strndup, RULE_LIBC_MALLOC) \
    X(__libc_malloc, RULE_LIBC_MALLOC) X(__libc_calloc, RULE_LIBC_MALLOC) \
    X(mmap, RULE_SYSTEM_MEMORY) X(mmap64, RULE_SYSTEM_MEMORY) X(mremap, RULE_SYSTEM_MEMORY) \
    X(sbrk, RULE_SYSTEM_MEMORY) X(brk, RULE_SYSTEM_MEMORY) X(shmat, RULE_SYSTEM_MEMORY) \
    X(mem_deinit, RULE_BREAK) X(mem_init_limit, RULE_BREAK) X(mem_observe, RULE_BREAK) \
    X(mem_init_over, RULE_BREAK) X(syscall, RULE_SYSTEM_MEMORY) X(dlsym, RULE_LIBC_MALLOC) \
    X(fork, RULE_PROCESSES) X(vfork, RULE_PROCESSES) X(clone, RULE_PROCESSES) \
    X(daemon, RULE_PROCESSES) X(system, RULE_PROCESSES) X(popen, RULE_PROCESSES) \
    X(posix_spawn, RULE_PROCESSES) X(posix_spawnp, RULE_PROCESSES)

/* X(name): these are harmless on an empty heap, and move the break back on any other. */
#define RESETTING_CALLS(X) X(mem_init) X(mem_reset_brk)

/* X(name): these end the process, and not every libc lets the stack be walked from within them. */
#define EXITING_CALLS(X) X(exit) X(_exit) X(_Exit)
#define ABORTING_CALLS(X) X(abort) X(__assert_fail)

/* The rest are for instrumented builds. X(name, size, is_store): the compiler's call for an access. */
#define ACCESS_CALLS(X) \
    X(__asan_load1_noabort, 1, false) X(__asan_load2_noabort, 2, false) \
    X(__asan_load4_noabort, 4, false) X(__asan_load8_noabort, 8, false) \
    X(__asan_load16_noabort, 16, false) \
    X(__asan_store1_noabort, 1, true) X(__asan_store2_noabort, 2, true) \
    X(__asan_store4_noabort, 4, true) X(__asan_store8_noabort, 8, true) \
    X(__asan_store16_noabort, 16, true)

#define COPYING_CALLS(X) X(memcpy) X(memmove) X(mem_memcpy) X(__asan_memcpy) X(__asan_memmove)
#define FILLING_CALLS(X) X(memset) X(mem_memset) X(__asan_memset)
#define OTHER_WATCHED_CALLS(X) \
    X(__asan_loadN_noabort) X(__asan_storeN_noabort) X(__asan_handle_no_return) \
    X(__sanitizer_cov_trace_pc) X(mem_read) X(mem_write) X(bzero)

/* clang-format on */

#endif
