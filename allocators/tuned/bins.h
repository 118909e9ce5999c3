/* Free blocks, in doubly linked lists by size, with a bit for each list that is not empty.
 *
 *   bin     1   2  ...   16   17  ...     80     81  ...
 *   from   16  32  ...  256  288  ...   64 K   96 K  ...
 *          each size    8 per doubling  2 per doubling
 *
 * A link is a distance from `base`, and 0 ends a list. The two words at `base` belong to no block:
 * they take the writes to the block after a list's last, which saves a branch. */
#ifndef ALLOCATORS_TUNED_BINS_H
#define ALLOCATORS_TUNED_BINS_H

#include "allocators/tuned/tags.h"

enum { BINS = 116, EXACT_BINS = 16, COARSE_BIN = 80, COARSE_LOG = 16 };

struct links {
    word next, prev;
};

struct bins {
    char *base;
    word *heads;
    size_t last; /* the last bin, which also takes all larger blocks: less than BINS */
    uint64_t filled[2];
};

HOT char *linked(const struct bins *bins, word link) {
    return (char *)((uintptr_t)bins->base + to_bytes(link));
}

HOT word link_to(const struct bins *bins, const void *place) {
    return to_word((uintptr_t)place - (uintptr_t)bins->base);
}

HOT struct links *links_at(const struct bins *bins, word link) {
    return (struct links *)linked(bins, link);
}

/* Puts a node at the front of a list. */
HOT void list_insert(const struct bins *bins, word *head, struct links *node) {
    word link = link_to(bins, node), first = *head;
    node->next = first;
    node->prev = 0;
    links_at(bins, first)->prev = link;
    *head = link;
}

HOT void list_remove(const struct bins *bins, word *head, const struct links *node) {
    word next = node->next, prev = node->prev;
    *(prev ? &links_at(bins, prev)->next : head) = next;
    links_at(bins, next)->prev = prev;
}

HOT size_t bin_of(const struct bins *bins, size_t size) {
    size_t log = floor_log2(size | 128);
    size_t bin = 8 * (log - 7) + (size >> (log - 3));
    if (UNLIKELY(log >= COARSE_LOG))
        bin = COARSE_BIN + 2 * (log - COARSE_LOG - 1) + (size >> (log - 1));
    return smaller(bin, bins->last);
}

HOT void bins_insert(struct bins *bins, char *block, size_t size) {
    size_t bin = bin_of(bins, size);
    list_insert(bins, &bins->heads[bin], (struct links *)block);
    bins->filled[bin / 64] |= bit(bin % 64);
}

HOT void bins_remove_from(struct bins *bins, size_t bin, char *block) {
    list_remove(bins, &bins->heads[bin], (struct links *)block);
    bins->filled[bin / 64] ^= (uint64_t)(bins->heads[bin] == 0) << bin % 64;
}

HOT void bins_remove(struct bins *bins, char *block, size_t size) {
    bins_remove_from(bins, bin_of(bins, size), block);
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
    char *best = NULL;
    size_t least =
        SIZE_MAX / 2; /* a block that is too small has a negative excess: more than this */
    word link = bins->heads[bin];
    do {
        char *block = linked(bins, link);
        size_t excess = size_of(block) - size;
        best = excess < least ? block : best;
        least = smaller(excess, least);
        link = links_at(bins, link)->next;
    } while (--probes && link && least && bin >= EXACT_BINS * (bins->last > 0));
    return best;
}

struct fit {
    char *block; /* NULL for none */
    size_t bin;
};

/* A block of at least `size` bytes, from at most two bins. It stays in its bin. */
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
