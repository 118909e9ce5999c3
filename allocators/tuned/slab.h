/* A slab is a block that is cut into equal slots, which have no edges of their own. Its slots leave
 * all at once, as a chain for the cache, and come back one at a time. */
#ifndef ALLOCATORS_TUNED_SLAB_H
#define ALLOCATORS_TUNED_SLAB_H

#include "allocators/tuned/cache.h"
#include "allocators/tuned/links.h"

struct slab {
    struct links links; /* among the slabs of its slot size that have spare slots */
    int16_t first;      /* the distance from here to the chain of spare slots, or 0 for none */
    uint16_t spare;     /* the bytes on that chain */
    uint16_t all;       /* the bytes of all its slots */
};

/* Cuts `room` bytes into slots, and returns them all. */
HOT struct chain slab_open(struct slab *slab, char *slots, size_t room, size_t slot_size) {
    struct chain chain = chain_over(slots, room, slot_size);
    slab->first = 0;
    slab->spare = 0;
    slab->all = (uint16_t)chain.bytes;
    return chain;
}

HOT struct cached *slab_spares(struct slab *slab) {
    return slab->first ? (struct cached *)((char *)slab + slab->first) : NULL;
}

/* Takes the spare slots of the first slab of a list that is not empty. */
static inline struct chain slab_take_spares(const char *base, word *list) {
    struct slab *slab = linked(base, *list);
    struct chain chain = {(struct cached *)((char *)slab + slab->first), slab->spare};
    links_remove(base, list, &slab->links);
    slab->first = 0;
    slab->spare = 0;
    return chain;
}

/* Gives a slot back. Returns true if that was the last, and the slab has left its list. */
HOT bool slab_give(const char *base, word *list, struct slab *slab, void *slot, size_t slot_size) {
    if (!slab->first)
        links_insert(base, list, &slab->links);
    ((struct cached *)slot)->next = slab_spares(slab);
    slab->first = (int16_t)((char *)slot - (char *)slab);
    slab->spare = (uint16_t)(slab->spare + slot_size);
    if (LIKELY(slab->spare < slab->all))
        return false;
    links_remove(base, list, &slab->links);
    return true;
}

#endif
