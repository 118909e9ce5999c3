/* The one descriptor through which every allocator is reached.
 *
 * Each allocators/NAME.c exports `const struct allocator NAME_allocators[]`, one entry for each
 * of its policies and a zeroed entry last. The build finds the files, and registry/ lists
 * what they hold. */
#ifndef ALLOCATORS_ALLOCATOR_H
#define ALLOCATORS_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>

struct allocator {
    const char *name;    /* "tlsf", or "explicit:best"; a bare "explicit" means its first entry */
    const char *summary; /* one short line for listings */
    bool (*init)(void);  /* starts afresh on an empty heap */
    void *(*malloc)(size_t size);
    void (*free)(void *payload);
    void *(*realloc)(void *payload, size_t size);
    void *(*calloc)(size_t count, size_t size); /* optional */
    const char *(*check)(void);                 /* optional: NULL when sound, else what is wrong */
};

#define ALLOCATOR_FILE(name) extern const struct allocator name##_allocators[];
#include "build/gen/allocators.h"
#undef ALLOCATOR_FILE

#endif
