/* What an allocator provides. mm.c implements it, on the heap that memlib.h models. */
#ifndef MM_H
#define MM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Every payload starts at a multiple of this. */
enum { MM_ALIGNMENT = 16 };

/* Starts afresh on an empty heap, and returns 0, or -1 on failure. It is called again before
 * every run of a trace, so it must reset every global variable. */
int mm_init(void);

/* As in the C library. A request that cannot be met returns NULL and changes nothing. A size of
 * 0 may give NULL or a unique pointer; mm_realloc(p, 0) frees p. */
void *mm_malloc(size_t size);
void mm_free(void *payload);
void *mm_realloc(void *payload, size_t size);
void *mm_calloc(size_t count, size_t size);

/* Returns NULL when the heap is sound, or else a sentence that says what is wrong with it.
 * `mdriver -D` calls it after every op. */
const char *mm_checkheap(void);

#endif
