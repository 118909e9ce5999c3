/* compact: its policy in numbers, all its state, and the three forms of a payload.
 *
 *   to 16 bytes    a slot in a slab    | struct slab | slot | slot | ... |   marks 1 0 0 ... 1
 *   to MAX_PLAIN   a plain block       | payload                         |
 *   above that     a block with a head | struct sized | payload          |
 *
 * So a payload with no mark is a slot if a mark follows soon, and has a head if none does. */
#ifndef ALLOCATORS_TUNED_COMPACT_STATE_H
#define ALLOCATORS_TUNED_COMPACT_STATE_H

/* A SHARE is a divisor: of the heap's size, unless it says otherwise. */
enum {
    PROBES = 4, /* these three are explained in heap.h */
    MIN_GROWTH = 0,
    GROWTH_SHARE = 1024,

    YOUNG_BLOCKS = 24, /* a heap with no more than these does without tables */
    MAP_SHARE = 4,     /* a new map has this share of its rows to spare, and a few more */
    MAP_SPARE = 4,

    CLASSES = 48,       /* a stack for each size up to this many granules */
    BACKLOG_SHARE = 32, /* the stacks are drained only if they hold this much, */
    MIN_BIG = 1024,     /* or for a block of this size and this share */
    BIG_SHARE = 16,

    PILE_LOOKS = 2,  /* how far down the pile malloc looks for its size */
    PILE_MERGES = 4, /* how many blocks of the pile are merged when it finds none, */
    MIN_KEPT = 512,  /* sparing the newest, if that is within this size and this share */
    KEPT_SHARE = 32,

    MIN_SLAB = 64, /* a new slab has these bytes, and this share of all slabs' */
    SLAB_SHARE = 6,
    HOLE_SHARE = 4, /* or fills a hole that has this share of that */

    BATCH_MISSES = 8, /* a class's batches grow by a block for each so many blocks that it cuts, */
    MIN_BATCH = 256,  /* up to these bytes and this share */
    BATCH_SHARE = 320,
};

#include "allocators/tuned/marks.h"

#include "allocators/tuned/heap.h"
#include "allocators/tuned/slab.h"

enum { MAX_SLAB = (WINDOW - 1) * GRANULE };

_Static_assert(CLASSES < (int)WINDOW,
               "one look at the marks gives the size of a block of any class");
_Static_assert(sizeof(struct slab) <= GRANULE, "a slab's head takes one granule");

/* The first granule of a block on the pile, and of any block above MAX_PLAIN. */
struct sized {
    struct cached link;
    size_t size;
};

/* What does not fit outside the heap. It lives in a block. Class c has c granules. */
struct tables {
    struct cached *stacks[CLASSES + 1]; /* class 1 holds slots */
    size_t pushed, popped; /* in granules. One counter would make each call wait for the last. */
    size_t slab_bytes;
    word slabs;                   /* those with spare slots */
    uint32_t granted;             /* the sum of the grants */
    uint16_t misses[CLASSES + 1]; /* how many blocks each class has cut of late */
    uint8_t grants[CLASSES + 1];  /* half the granules of each class's last refill */
    word bins[BINS];
};

static struct {
    struct arena arena;
    struct tables *tables; /* NULL while the heap is young */
    size_t small_limit;    /* the largest size that has a stack: 0 while the heap is young */
    struct cached *pile;   /* freed blocks of all other sizes, not yet merged */
    uint32_t young_blocks; /* how many are in use; it means nothing once there are tables */
    word only_bin;
} state;

_Static_assert(sizeof state <= 128, "the state outside the heap is at most 128 bytes");

HOT size_t block_for(size_t request) {
    return larger(round_up(request, GRANULE), MIN_USED) + (request > MAX_PLAIN ? GRANULE : 0);
}

HOT size_t head_of(size_t size) {
    return size > MAX_PLAIN ? GRANULE : 0;
}

/* Writes the head of a block, if it needs one. NULL stays NULL. */
HOT void *payload_of(char *block, size_t size) {
    if (size <= MAX_PLAIN || !block)
        return block;
    ((struct sized *)block)->size = size;
    return block + GRANULE;
}

/* The granules of a slot or a block, from its marks. They must show where the next block starts. */
HOT size_t near_class(uint64_t marks) {
    return (lowest_bit(marks >> 1) & -(size_t)(marks & 1)) + 1;
}

/* The size of a slot or a block, with its head, from the marks at its payload. */
HOT size_t size_at(char *payload, uint64_t marks) {
    if (LIKELY(marks > 1))
        return near_class(marks) * GRANULE;
    if (marks)
        return plain_size(&state.arena.edges, payload);
    return ((struct sized *)(payload - GRANULE))->size;
}

HOT void *pop(struct tables *tables, size_t class) {
    tables->popped += class;
    return cache_pop(&tables->stacks[class]);
}

HOT void push(struct tables *tables, size_t class, void *payload) {
    tables->pushed += class;
    cache_push(&tables->stacks[class], payload);
}

HOT size_t backlog(const struct tables *tables) {
    return (tables->pushed - tables->popped) * GRANULE;
}

#endif
