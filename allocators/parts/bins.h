/* Up to 64 lists, and one word that says which of them hold anything. */
#ifndef ALLOCATORS_PARTS_BINS_H
#define ALLOCATORS_PARTS_BINS_H

#include "allocators/parts/bits.h"
#include "allocators/parts/list.h"

enum { BINS = 64 };

struct bins {
    uint64_t occupied; /* bit i is set when lists[i] is not empty */
    struct link *lists[BINS];
};

static inline void bins_push(struct bins *bins, size_t index, struct link *link) {
    list_push(&bins->lists[index], link);
    bins->occupied |= bit(index);
}

static inline void bins_remove(struct bins *bins, size_t index, struct link *link) {
    list_remove(&bins->lists[index], link);
    if (!bins->lists[index])
        bins->occupied &= ~bit(index);
}

/* `free_blocks` is the tally of what the bins should hold. */
static inline const char *check_bins(const struct bins *bins,
                                     bool (*belongs)(struct link *link, size_t index),
                                     struct tally free_blocks) {
    for (size_t i = 0; i < BINS; i++) {
        if (!bins->lists[i] != !(bins->occupied & bit(i)))
            return "a bitmap is wrong about which lists are empty";
        const char *fault = check_list(bins->lists[i], i, belongs, &free_blocks);
        if (fault)
            return fault;
    }
    return tally_is_clear(free_blocks) ? NULL : "the lists do not hold just the free blocks";
}

#endif
