/* Where the library's slabs lie: on whole frames of a store, as the lab's lie on pages of its heap.
 *
 *   | slot | slot | slot | slot | slot | slot | .. | struct slab | the next block's tag
 *   | frame                 | frame                              |
 *     class, rest 1           class, rest 0                        its entries in the map
 */
#ifndef PRELOAD_MALLOC_FRAMES_H
#define PRELOAD_MALLOC_FRAMES_H

#include "preload/malloc/map.h"
#include "preload/malloc/store.h"

/* A zone's slabs of one class. */
struct slabs {
    word with_spares;
    size_t frames;
};

/* All the slots of a new slab: none if there is no memory. */
struct chain frames_open_slab(struct store *store, struct slabs *slabs, size_t class);

/* For a slab that has all its slots back. */
void frames_close_slab(struct store *store, struct slabs *slabs, struct slab *slab);

HOT struct slab *slab_holding(const void *slot) {
    uintptr_t last_byte = ((uintptr_t)slot | (FRAME - 1)) + (size_t)frame_at(slot)->rest * FRAME;
    return (struct slab *)(last_byte + 1 - SLAB_END);
}

#endif
