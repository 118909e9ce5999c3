/* compact: where memory comes from when a class's stack is empty. A class that is much in use cuts
 * its blocks in batches. That is quicker, and keeps them together, so that they die together. */
#ifndef ALLOCATORS_TUNED_COMPACT_REFILL_H
#define ALLOCATORS_TUNED_COMPACT_REFILL_H

#include "allocators/tuned/compact/map.h"

OUT_OF_LINE char *take_block(size_t size) {
    return heap_take(&state.arena, size);
}

/* Ends the heap's youth: from now on it has stacks, slabs and all its bins. */
OUT_OF_LINE void make_tables(void) {
    struct tables *tables = (struct tables *)take_block(block_for(sizeof *tables));
    if (!tables)
        return;
    memset(tables, 0, sizeof *tables);
    struct bins *bins = &state.arena.bins;
    *bins = (struct bins){.base = bins->base, .heads = tables->bins, .last = BINS - 1};
    while (state.only_bin) {
        char *block = linked(bins->base, state.only_bin);
        state.only_bin = ((struct links *)block)->next;
        bins_insert(bins, block, free_size(block));
    }
    state.tables = tables;
    state.small_limit = (size_t)CLASSES * GRANULE;
}

/* What is left of a refill is no sign that the program has freed anything, so it is granted: it
 * does not count towards a drain. */
HOT void *restock(struct tables *tables, size_t class, struct chain chain) {
    uint8_t grant = (uint8_t)(chain.bytes / GRANULE / 2);
    tables->granted = tables->granted - tables->grants[class] + grant;
    tables->grants[class] = grant;
    tables->pushed += chain.bytes / GRANULE;
    tables->stacks[class] = chain.first;
    return pop(tables, class);
}

OUT_OF_LINE void *refill_slots(struct tables *tables) {
    struct arena *arena = &state.arena;
    if (tables->slabs)
        return restock(tables, 1, slab_take_spares(arena->bins.base, &tables->slabs));
    size_t size = smaller(MIN_SLAB + round_up(tables->slab_bytes / SLAB_SHARE, GRANULE), MAX_SLAB);
    size_t least = larger(MIN_SLAB, round_up(size / HOLE_SHARE, GRANULE));
    struct fit fit = bins_find(&arena->bins, least, 1);
    if (fit.block)
        size = smaller(size, free_size(fit.block));
    char *block = fit.block ? arena_take_fit(arena, fit, size) : take_block(size);
    if (!block)
        return take_block(MIN_USED);
    size_t room = size - GRANULE;
    tables->slab_bytes += room;
    return restock(tables, 1, slab_open((struct slab *)block, block + GRANULE, room, GRANULE));
}

/* How many blocks a class is to cut from `room` bytes. */
HOT size_t batch_count(struct tables *tables, size_t class, size_t room) {
    size_t size = class * GRANULE, count = tables->misses[class] / BATCH_MISSES;
    size_t limit = smaller(MAX_PLAIN, MIN_BATCH + arena_size(&state.arena) / BATCH_SHARE);
    if (count * size <= limit)
        tables->misses[class] = (uint16_t)(tables->misses[class] + count);
    return larger(1, smaller(count, (uint32_t)smaller(limit, room) / (uint32_t)size));
}

OUT_OF_LINE void *cut_batch(struct tables *tables, size_t class, struct fit fit) {
    struct arena *arena = &state.arena;
    size_t size = class * GRANULE;
    if (!fit.block && arena_room(arena) < MAX_PLAIN && drain(size))
        fit = bins_find(&arena->bins, size, PROBES);
    if (!fit.block && !prepare_top())
        return take_block(size);
    size_t room = fit.block ? free_size(fit.block) : markable_from(&arena->edges, arena->top);
    size_t bytes = size * batch_count(tables, class, room);
    char *batch = fit.block ? arena_take_fit(arena, fit, bytes) : heap_take_top(arena, bytes);
    if (!batch)
        return take_block(size);
    for (char *block = batch + size; block < batch + bytes; block += size)
        set_mark(&arena->edges, granule_of(&arena->edges, block));
    return restock(tables, class, chain_over(batch, bytes, size));
}

OUT_OF_LINE void *refill(struct tables *tables, size_t class) {
    if (class == 1)
        return refill_slots(tables);
    struct arena *arena = &state.arena;
    size_t size = class * GRANULE;
    struct fit fit = bins_find(&arena->bins, size, PROBES);
    if (!fit.block || free_size(fit.block) >= 2 * size) {
        if (tables->misses[class] >= 2 * BATCH_MISSES)
            return cut_batch(tables, class, fit);
        tables->misses[class]++;
    }
    if (fit.block)
        return arena_take_fit(arena, fit, size);
    return arena_top_holds(arena, size) ? arena_take_top(arena, size) : heap_make_room(arena, size);
}

#endif
