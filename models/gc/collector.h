/* An incremental, non-moving mark-sweep collector on memlib. docs/gc.md has the design.
 *
 * An object starts with its pointer fields, which the program reads directly and writes only
 * through gc_write. C variables are not roots: whenever the program calls gc_alloc or gc_step,
 * each object that it will use again must be reachable from gc_roots. */
#ifndef MODELS_GC_COLLECTOR_H
#define MODELS_GC_COLLECTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { GC_HEADER = 16, GC_SMALLEST = 16, GC_CLASSES = 27 }; /* payloads of 16 B to 1 GiB */

#define GC_LARGEST ((size_t)GC_SMALLEST << (GC_CLASSES - 1))

struct gc;

/* A unit of work is one pointer field scanned, or one block swept. */
struct gc_stats {
    uint64_t cycles;       /* completed */
    uint64_t occupied;     /* bytes in blocks that are not free: live, or garbage not yet swept */
    uint64_t metadata;     /* bytes of the heap in no block: the collector's state and the roots */
    uint64_t longest_step; /* in units of work */
};

/* Starts a collector at the break, which nothing else may move afterwards. It has that many
 * roots, all NULL, and does at most `work` units in an increment. NULL if there is no room. */
struct gc *gc_create(uint32_t roots, uint32_t work);

void **gc_roots(struct gc *gc);

/* Does one increment, and returns an object of `size` bytes that starts with that many pointers,
 * all NULL. Returns NULL if they do not fit in it, or if the heap is full. */
void *gc_alloc(struct gc *gc, size_t size, uint32_t pointers);

/* The write barrier: stores an object or NULL in a root or in a pointer field. */
void gc_write(struct gc *gc, void **field, void *value);

/* Does one increment without allocating, as an idle program may. */
void gc_step(struct gc *gc);

struct gc_stats gc_stats(const struct gc *gc);

bool gc_is_free(const void *object); /* whether its block is on a free list */

unsigned gc_class_of(size_t size); /* for a size up to GC_LARGEST */

static inline uint64_t gc_block_size(unsigned size_class) {
    return GC_HEADER + ((uint64_t)GC_SMALLEST << size_class);
}

#endif
