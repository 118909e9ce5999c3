/* What the library asks of the system: pages, locks, and a way to stop. None of it allocates, and
 * none of it changes errno. Sizes and addresses are multiples of the page size unless noted. */
#ifndef PRELOAD_MALLOC_SYSTEM_H
#define PRELOAD_MALLOC_SYSTEM_H

#include <pthread.h>

#include "allocators/tuned/common.h"

/* The other models of thread-local storage may call malloc on first use. */
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))
#define INTERNAL __attribute__((visibility("hidden")))

enum { KIB = 1 << 10, MIB = 1 << 20 };

size_t system_page_size(void);
uint64_t system_nanoseconds(void);

/* Zeroed pages, or NULL. In the second form, the address plus `offset` is aligned. */
char *system_map(size_t size);
char *system_map_aligned(size_t size, size_t alignment, size_t offset);

/* Moves pages rather than their contents. On failure it returns NULL, and they stay. */
char *system_remap(char *start, size_t old_size, size_t size);
void system_unmap(char *start, size_t size);

/* Gives back the memory of the whole pages between any two addresses, which stay mapped.
 * Returns their size. */
size_t system_discard(const char *start, const char *end);

/* Keeps the order of a zone's lock first, then the mappings', then the map's. */
void lock(pthread_mutex_t *mutex);
void unlock(pthread_mutex_t *mutex);

/* Set while this thread holds every lock for a fork, so that other fork handlers can allocate. */
extern INTERNAL PER_THREAD bool holds_every_lock;

/* Prints "libmlab: CALL(POINTER): PROBLEM" and aborts. */
_Noreturn void misuse(const char *call, const void *pointer, const char *problem);

#define FREED_TWICE "this block has been freed already"
#define NOT_OURS "this is not a block in use from malloc"

#endif
