/* The lab's boundary-tag arena, fed with segments from mmap. The arena's top is in the newest
 * segment. Each older one ends in a fence: a block in use with no size, which nothing merges with.
 *
 *   | spare | used | free | used | fence |    | spare | used | free | used | top ...   |
 *
 * A store has no lock of its own. */
#ifndef PRELOAD_MALLOC_STORE_H
#define PRELOAD_MALLOC_STORE_H

#include "allocators/tuned/pages.h"
#include "preload/malloc/patience.h"

struct store {
    struct arena arena;
    struct links base; /* of all links */
    word bins[BINS];
    uint8_t zone_number; /* what the map says of its segments */
    size_t segments;
    size_t used;     /* the bytes of the blocks in use */
    size_t peak;     /* the most that were, since the last trim */
    size_t stranded; /* free bytes that the last trim had to leave */
    size_t slack;
    struct patience patience;
};

void store_init(struct store *store, uint8_t zone_number);

/* A block of whole frames: `size` bytes, or fewer if that fills a hole. NULL if there is none. */
char *store_take_frames(struct store *store, size_t size);

/* A block of `size` bytes whose address plus GRANULE is aligned, or NULL. */
char *store_take(struct store *store, size_t size, size_t alignment);

void store_give(struct store *store, char *block);

/* Resizes a block where it is, if there is room. */
bool store_resize(struct store *store, char *block, size_t size);

/* Whether a trim is worth its time, given a reason to want memory. */
bool store_has_idle_memory(const struct store *store);

/* Gives the system all the free memory that it can. */
void store_trim(struct store *store);

#endif
