/* The three kinds of block, and the header that two of them have.
 *
 *   slot     up to MAX_SMALL      in a slab, with no header: the map knows its class
 *   tagged   below MIN_MAPPED     | tag | header | payload |   in a zone's store
 *   mapped   the rest             | ... | header | payload |   in a mapping of its own
 *
 * A tag changes when a neighbour does, under the zone's lock. The header belongs to whoever holds
 * the block, so that it can be read with no lock. */
#ifndef PRELOAD_MALLOC_BLOCK_H
#define PRELOAD_MALLOC_BLOCK_H

#include "allocators/tuned/classes.h"
#include "preload/malloc/map.h"

enum { MAX_SMALL = 1024, SMALL_CLASSES = 48, MIN_MAPPED = 2 * MIB };

/* calloc maps sooner, since fresh pages need no clearing, and take no memory until they are used.
 */
enum { MIN_MAPPED_ZEROS = 128 * KIB };

struct header {
    uint64_t seal;     /* seal_for(payload) while the program has the block */
    uint64_t capacity; /* the bytes of the payload, a multiple of GRANULE */
};

_Static_assert(sizeof(struct header) == GRANULE, "a header keeps its payload aligned");

HOT struct header *header_of(void *payload) {
    return (struct header *)payload - 1;
}

/* A value that a program's own data is most unlikely to hold. It guards against mistakes only. */
HOT uint64_t seal_for(const void *payload) {
    return (uintptr_t)payload ^ UINT64_C(0x9e3779b97f4a7c15);
}

HOT void *seal(void *payload, size_t capacity) {
    *header_of(payload) = (struct header){seal_for(payload), capacity};
    return payload;
}

HOT size_t capacity_of(void *payload) {
    return (size_t)header_of(payload)->capacity;
}

enum kind { KIND_TAGGED, KIND_MAPPED, KIND_UNKNOWN };

/* Takes any pointer but a slot. It reads a header only where the map shows memory of ours. */
HOT enum kind kind_of(void *payload) {
    const struct header *header = (struct header *)((uintptr_t)payload - sizeof *header);
    struct leaf *leaf = leaf_if_aligned(header);
    if (UNLIKELY(!leaf))
        return KIND_UNKNOWN;
    if (LIKELY(*zone_number_in(leaf, header)))
        return header->seal == seal_for(payload) ? KIND_TAGGED : KIND_UNKNOWN;
    bool mapped = frame_in(leaf, header)->rest == MAPPED_HEADER;
    return mapped && header->seal == seal_for(payload) ? KIND_MAPPED : KIND_UNKNOWN;
}

#endif
