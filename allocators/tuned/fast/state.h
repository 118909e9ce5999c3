/* fast: its policy in numbers, all its state, and the steps that its other parts share. */
#ifndef ALLOCATORS_TUNED_FAST_STATE_H
#define ALLOCATORS_TUNED_FAST_STATE_H

/* A SHARE is a divisor: of the heap's size, unless it says otherwise. */
enum {
    PROBES = 1, /* these three are explained in heap.h */
    MIN_GROWTH = 512,
    GROWTH_SHARE = 48,

    MIN_BACKLOG = 16384, /* the cache is drained only if it holds these bytes and this share */
    BACKLOG_SHARE = 8,

    COLD_BLOCKS = 16, /* a class gets slabs once it has had this many blocks */
    SLAB_SHARE = 8,   /* a new slab has a page, this share of its class's bytes, */
    SLAB_SLOPE = 4,   /* and another page for each so many classes below it */

    BORROWED = 1,      /* how many classes above its own a miss may take a block from */
    COPY_LIMIT = 1024, /* realloc moves a block this small without a look at its neighbours */
};

#include "allocators/tuned/classes.h"
#include "allocators/tuned/pages.h"

#include "allocators/tuned/heap.h"

struct slot_class {
    word slabs;   /* those with spare slots */
    size_t held;  /* the bytes of its slabs, and of the blocks that it took before them */
    size_t grant; /* half of its last refill: likely still cached, and not worth a drain */
};

static struct {
    struct cached *stacks[CLASSES + 1];
    size_t sizes[CLASSES + 1]; /* class_size, where it takes no second base register */
    size_t pushed, popped;     /* in bytes. One counter would make each call wait for the last. */
    char *run;                 /* a block in use, from whose front new blocks are cut */
    struct page_map map;
    struct arena arena;
    size_t granted; /* the sum of the grants */
    struct slot_class slots[SLOT_CLASSES + 1];
    word bins[BINS];
    word no_run[2]; /* a tag of size 0, so that no cut needs to ask whether there is a run */
} state;

_Static_assert(sizeof state <= 4096, "the state outside the heap is at most 4 KiB");

#define NO_RUN ((char *)&state.no_run[1])

HOT bool prepare_top(void) {
    return true;
}

/* A tagged block of a class has room for the next tag, and keeps the next payload aligned. */
HOT size_t block_size(size_t class) {
    return state.sizes[class] + GRANULE;
}

/* The class of a slot or a block, or 0 for a block that is not to be cached. */
HOT size_t class_of(void *payload) {
    size_t class = slot_class(&state.map, payload);
    return LIKELY(class) ? class : label_of(payload);
}

HOT void *pop(size_t class) {
    state.popped += state.sizes[class];
    return cache_pop(&state.stacks[class]);
}

HOT void push(size_t class, void *payload) {
    state.pushed += state.sizes[class];
    cache_push(&state.stacks[class], payload);
}

HOT size_t backlog(void) {
    return state.pushed - state.popped;
}

HOT void give(char *block) {
    heap_give(&state.arena, block, size_of(block));
}

HOT void end_run(void) {
    if (state.run != NO_RUN)
        arena_give(&state.arena, state.run, size_of(state.run));
    state.run = NO_RUN;
}

/* Moves the page map to a block that is at least as large. */
OUT_OF_LINE void move_map(char *block) {
    struct page_map *map = &state.map, old = *map;
    map->pages = (struct page *)block;
    map->count = (size_of(block) - TAG) / sizeof(struct page);
    memset(map->pages + old.count, 0, (map->count - old.count) * sizeof(struct page));
    if (old.pages) {
        memcpy(map->pages, old.pages, old.count * sizeof(struct page));
        give((char *)old.pages);
    }
}

#endif
