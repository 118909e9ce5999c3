/* Free blocks, in lists by size, with a bit for each list that is not empty.
 *
 *   bin     1   2  ...   16   17  ...     80     81  ...
 *   from   16  32  ...  256  288  ...   64 K   96 K  ...
 *          each size    8 per doubling  2 per doubling
 */
#ifndef ALLOCATORS_TUNED_BINS_H
#define ALLOCATORS_TUNED_BINS_H

#include "allocators/tuned/links.h"

enum { BINS = 112, EXACT_BINS = 16, COARSE_BIN = 80, COARSE_LOG = 16 };

struct bins {
    char *base; /* of the links */
    word *heads;
    size_t last; /* the last bin, which also takes all larger blocks: less than BINS */
    uint64_t filled[2];
};

/* A free block, still in its bin. */
struct fit {
    char *block; /* NULL for none */
    size_t bin;
};

HOT size_t bin_of(const struct bins *bins, size_t size) {
    size_t log = floor_log2(size | 128);
    size_t bin = 8 * (log - 7) + (size >> (log - 3));
    if (UNLIKELY(log >= COARSE_LOG))
        bin = COARSE_BIN + 2 * (log - COARSE_LOG - 1) + (size >> (log - 1));
    return smaller(bin, bins->last);
}

HOT void bins_insert(struct bins *bins, char *block, size_t size) {
    size_t bin = bin_of(bins, size);
    links_insert(bins->base, &bins->heads[bin], (struct links *)block);
    bins->filled[bin / 64] |= bit(bin % 64);
}

HOT void bins_take(struct bins *bins, struct fit fit) {
    links_remove(bins->base, &bins->heads[fit.bin], (struct links *)fit.block);
    bins->filled[fit.bin / 64] ^= (uint64_t)(bins->heads[fit.bin] == 0) << fit.bin % 64;
}

HOT void bins_remove(struct bins *bins, char *block, size_t size) {
    bins_take(bins, (struct fit){block, bin_of(bins, size)});
}

/* The first bin from this one on that holds a block, or BINS. */
HOT size_t bins_next(const struct bins *bins, size_t bin) {
    uint64_t here = bins->filled[bin / 64] >> bin % 64;
    if (here)
        return bin + lowest_bit(here);
    return bin < 64 && bins->filled[1] ? 64 + lowest_bit(bins->filled[1]) : BINS;
}

/* The tightest fit among the first few blocks of a bin that is not empty, or NULL. */
HOT char *bins_search(const struct bins *bins, size_t bin, size_t size, size_t probes) {
    word link = bins->heads[bin];
    if (bin - 1 < EXACT_BINS - 1)
        return linked(bins->base, link);
    char *best = NULL;
    size_t least = SIZE_MAX - size + 1; /* the excess of a block that is too small wraps to more */
    do {
        char *block = linked(bins->base, link);
        size_t excess = free_size(block) - size;
        best = excess < least ? block : best;
        least = smaller(excess, least);
        link = ((struct links *)block)->next;
    } while (--probes && link && least);
    return best;
}

/* A block of at least `size` bytes. It looks at `probes` blocks in each of two bins, at most. */
HOT struct fit bins_find(const struct bins *bins, size_t size, size_t probes) {
    size_t bin = bins_next(bins, bin_of(bins, size));
    if (bin == BINS)
        return (struct fit){0};
    char *block = bins_search(bins, bin, size, probes);
    if (!block && (bin = bins_next(bins, bin + 1)) != BINS)
        block = bins_search(bins, bin, size, probes);
    return (struct fit){block, bin};
}

#endif
