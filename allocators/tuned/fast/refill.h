/* fast: where memory comes from when a class's stack is empty. A small class that is much in use
 * gets a slab's worth of slots. Any other gets one block, cut from the run. */
#ifndef ALLOCATORS_TUNED_FAST_REFILL_H
#define ALLOCATORS_TUNED_FAST_REFILL_H

#include "allocators/tuned/fast/state.h"

/* A block of no class. */
OUT_OF_LINE char *take_exactly(size_t request) {
    if (!is_possible(request))
        return NULL;
    end_run();
    return heap_take(&state.arena, block_for(request));
}

HOT void *cut_run(size_t class) {
    char *block = state.run;
    state.run += block_size(class);
    split_labelled(block, block_size(class), class);
    return block;
}

/* All of a free block that has `size` bytes, or else all of the top, or NULL. */
HOT char *take_stretch(struct arena *arena, size_t size) {
    struct fit fit = bins_find(&arena->bins, size, PROBES);
    if (!fit.block && arena_room(arena) < size && drain(size))
        fit = bins_find(&arena->bins, size, PROBES);
    if (fit.block)
        return arena_take_fit(arena, fit, free_size(fit.block));
    return heap_grow(arena, size) ? arena_take_top(arena, arena_room(arena)) : NULL;
}

OUT_OF_LINE void *start_run(size_t class) {
    end_run();
    char *block = take_stretch(&state.arena, block_size(class));
    if (!block)
        return heap_scavenge(&state.arena, block_size(class));
    if (size_of(block) < block_size(class) + MIN_BLOCK) {
        add_label(block, class);
        return block;
    }
    state.run = block;
    return cut_run(class);
}

/* The run has no label, and its flags are too small to matter here. When it is spent, a cached
 * block of a class just above is quicker than a new run, and saves the room. */
HOT void *take_block(size_t class) {
    if (LIKELY(*tag_of(state.run) >= block_size(class) + MIN_BLOCK))
        return cut_run(class);
    for (size_t above = class + 1; above <= class + BORROWED && class > SLOT_CLASSES; above++)
        if (above <= CLASSES && state.stacks[above])
            return pop(above);
    return start_run(class);
}

/* Up to `pages` whole pages. Fewer in a hole are better than a higher break. */
static inline char *take_pages(struct arena *arena, size_t pages) {
    char *block = arena_take_aligned(arena, pages * PAGE, PAGE);
    if (!block && drain(pages * PAGE))
        block = arena_take_aligned(arena, pages * PAGE, PAGE);
    for (size_t fewer = pages / 2; !block && fewer > 0; fewer /= 2)
        block = arena_take_aligned(arena, fewer * PAGE, PAGE);
    if (!block && heap_grow(arena, gap_before(arena->top, PAGE) + pages * PAGE))
        block = arena_take_aligned(arena, pages * PAGE, PAGE);
    return block;
}

static inline bool map_pages_of(char *block) {
    size_t pages = page_of(&state.map, block + size_of(block));
    if (pages <= state.map.count)
        return true;
    char *wider = take_exactly((2 * pages + 64) * sizeof(struct page));
    if (wider)
        move_map(wider);
    return wider;
}

/* The slots of a new slab: none if there is no room for one. */
static inline struct chain open_slab(size_t class) {
    struct slot_class *slots = &state.slots[class];
    size_t pages = 1 + slots->held / SLAB_SHARE / PAGE + class / SLAB_SLOPE;
    end_run();
    char *block = take_pages(&state.arena, smaller(pages, MAX_SLAB_PAGES));
    if (!block)
        return (struct chain){0};
    if (!map_pages_of(block)) {
        give(block);
        return (struct chain){0};
    }
    struct chain chain = pages_open(&state.map, block, class);
    slots->held += chain.bytes;
    return chain;
}

OUT_OF_LINE void *refill_slots(size_t class) {
    struct slot_class *slots = &state.slots[class];
    struct chain chain =
        slots->slabs ? slab_take_spares(state.map.base, &slots->slabs) : open_slab(class);
    if (!chain.first)
        return take_block(class);
    state.granted += chain.bytes / 2 - slots->grant;
    slots->grant = chain.bytes / 2;
    state.pushed += chain.bytes;
    state.stacks[class] = chain.first;
    return pop(class);
}

HOT void *refill(size_t class) {
    if (class <= SLOT_CLASSES) {
        if (state.slots[class].held >= COLD_BLOCKS * state.sizes[class])
            return refill_slots(class);
        state.slots[class].held += state.sizes[class];
    }
    return take_block(class);
}

#endif
