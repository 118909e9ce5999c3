/* What the library exports. Not every libc's headers declare all of it. */
#ifndef PRELOAD_MALLOC_CALLS_H
#define PRELOAD_MALLOC_CALLS_H

#include <stddef.h>

#define EXPORT __attribute__((visibility("default"), aligned(64)))

EXPORT void *malloc(size_t size);
EXPORT void free(void *payload);
EXPORT void free_sized(void *payload, size_t size);
EXPORT void free_aligned_sized(void *payload, size_t alignment, size_t size);
EXPORT void *calloc(size_t count, size_t size);
EXPORT void *realloc(void *payload, size_t size);
EXPORT void *aligned_alloc(size_t alignment, size_t size);
EXPORT int posix_memalign(void **result, size_t alignment, size_t size);
EXPORT void *memalign(size_t alignment, size_t size);
EXPORT void *valloc(size_t size);
EXPORT void *pvalloc(size_t size);
EXPORT size_t malloc_usable_size(void *payload);
EXPORT int malloc_trim(size_t pad);

#endif
