/* compact: when and how freed blocks are merged. The pile is worked off a little at each malloc
 * that it cannot serve. The stacks are drained only in place of a higher break. */
#ifndef ALLOCATORS_TUNED_COMPACT_DRAIN_H
#define ALLOCATORS_TUNED_COMPACT_DRAIN_H

#include "allocators/tuned/compact/map.h"

/* Merges blocks until that makes room for `wanted` bytes. Returns whether it did. */
OUT_OF_LINE bool drain_pile(struct cached **pile, size_t wanted, size_t budget) {
    for (; *pile && budget > 0; budget--) {
        struct sized *block = cache_pop(pile);
        if (arena_give(&state.arena, (char *)block, block->size) >= wanted)
            return true;
    }
    return false;
}

/* The newest block is the likeliest to be asked for again. */
HOT void settle_pile(void) {
    struct cached **pile = &state.pile;
    if (*pile && ((struct sized *)*pile)->size <= MIN_KEPT + arena_size(&state.arena) / KEPT_SHARE)
        pile = &(*pile)->next;
    if (*pile)
        drain_pile(pile, EVERYTHING, PILE_MERGES);
}

/* These two return how many they gave back. */
HOT size_t drain_slots(struct tables *tables, size_t budget) {
    struct arena *arena = &state.arena;
    size_t count = 0;
    for (; tables->stacks[1] && count < budget; count++) {
        char *slot = pop(tables, 1);
        struct slab *slab = (struct slab *)block_around(&arena->edges, slot);
        if (slab_give(arena->bins.base, &tables->slabs, slab, slot, GRANULE)) {
            tables->slab_bytes -= slab->all;
            heap_give(arena, (char *)slab, (size_t)slab->all + GRANULE);
        }
    }
    return count;
}

HOT size_t drain_blocks(struct tables *tables, size_t class, size_t budget) {
    size_t count = arena_give_stack(&state.arena, &tables->stacks[class], class * GRANULE, budget);
    tables->popped += count * class;
    tables->misses[class] /= 2;
    return count;
}

OUT_OF_LINE void drain_stacks(struct tables *tables, size_t budget) {
    budget -= drain_slots(tables, budget);
    for (size_t class = 2; class <= CLASSES && backlog(tables) > 0; class ++)
        if (tables->stacks[class])
            budget -= drain_blocks(tables, class, budget);
}

/* For a big block it is worth it anyway: a few cached bytes may be all that splits a hole. */
HOT bool is_worth_draining(const struct tables *tables, size_t wanted) {
    size_t size = arena_size(&state.arena);
    return wanted > MIN_BIG + size / BIG_SHARE ||
           backlog(tables) > (size_t)tables->granted * 2 * GRANULE + size / BACKLOG_SHARE;
}

HOT bool drain(size_t wanted) {
    size_t budget = drain_budget(wanted);
    if (state.pile && drain_pile(&state.pile, wanted, budget / 4))
        return true;
    bool worth = state.tables && is_worth_draining(state.tables, wanted);
    if (worth)
        drain_stacks(state.tables, budget - budget / 4);
    return ((worth || wanted > MIN_BIG) && sink_map(&state.arena)) || worth;
}

#endif
