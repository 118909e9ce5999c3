/* What lies at an address, found without touching it. The address space is cut into leaves of
 * 4 GiB, chunks of 2 MiB and frames of 4 KiB, whatever the system's page size. A leaf's tables are
 * made on first need and never freed; only the parts in use take memory.
 *
 * An entry is written before its block is handed out and cleared after it has come back, so whoever
 * holds a block reads its entries with no lock. */
#ifndef PRELOAD_MALLOC_MAP_H
#define PRELOAD_MALLOC_MAP_H

#include <stdatomic.h>

#include "preload/malloc/system.h"

enum { ADDRESS_BITS = 48, LEAF_BITS = 32, CHUNK_BITS = 21, FRAME_BITS = 12 };
enum { CHUNK = 1 << CHUNK_BITS, FRAME = 1 << FRAME_BITS };

struct frame {
    uint8_t class; /* of the slab that covers it, or 0 */
    uint8_t rest;  /* how many frames of that slab follow; or MAPPED_HEADER */
};

enum { MAPPED_HEADER = 255 }; /* it holds the header of a block with a mapping of its own */

struct leaf {
    struct frame frames[1 << (LEAF_BITS - FRAME_BITS)];
    uint8_t zones[1 << (LEAF_BITS - CHUNK_BITS)]; /* the number of a chunk's zone, or 0 */
};

extern INTERNAL struct leaf *_Atomic map_leaves[1 << (ADDRESS_BITS - LEAF_BITS)];
extern INTERNAL pthread_mutex_t map_mutex;

HOT struct leaf *leaf_at(const void *place) {
    uint64_t index = (uint64_t)(uintptr_t)place >> LEAF_BITS;
    return atomic_load_explicit(&map_leaves[index], memory_order_acquire);
}

/* Takes any pointer. */
HOT struct leaf *leaf_if_aligned(const void *place) {
    return UNLIKELY((uintptr_t)place & ~(bit(ADDRESS_BITS) - GRANULE)) ? NULL : leaf_at(place);
}

HOT struct frame *frame_in(struct leaf *leaf, const void *place) {
    return &leaf->frames[(uint32_t)(uintptr_t)place >> FRAME_BITS];
}

HOT uint8_t *zone_number_in(struct leaf *leaf, const void *place) {
    return &leaf->zones[(uint32_t)(uintptr_t)place >> CHUNK_BITS];
}

/* These two need an address that has a leaf. */
HOT struct frame *frame_at(const void *place) {
    return frame_in(leaf_at(place), place);
}

HOT uint8_t *zone_number_at(const void *place) {
    return zone_number_in(leaf_at(place), place);
}

/* The class of a slot, or 0 for any other pointer. */
HOT size_t class_of_slot(const void *payload) {
    struct leaf *leaf = leaf_if_aligned(payload);
    return LIKELY(leaf) ? frame_in(leaf, payload)->class : 0;
}

/* The rest need map_mutex, which also orders one owner of an address after the last. */

/* Whether a leaf is in hand, so that the next map_cover cannot fail. */
bool map_prepare(void);

/* Gives an address a leaf. */
bool map_cover(const void *place);

#endif
