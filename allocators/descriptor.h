/* The one descriptor through which every allocator is reached: a built-in, a user's file, libc or
 * a shared library. */
#ifndef ALLOCATORS_DESCRIPTOR_H
#define ALLOCATORS_DESCRIPTOR_H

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

#endif
