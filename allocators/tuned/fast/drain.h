/* fast: when and how cached blocks go back to the arena. That is only ever in place of a higher
 * break. */
#ifndef ALLOCATORS_TUNED_FAST_DRAIN_H
#define ALLOCATORS_TUNED_FAST_DRAIN_H

#include "allocators/tuned/fast/state.h"

/* realloc can put a block in a class that never counted it. */
HOT void let_go(struct slot_class *slots, size_t bytes) {
    slots->held -= smaller(bytes, slots->held);
}

/* These two return how many they gave back. */
HOT size_t drain_blocks(size_t class, size_t budget) {
    size_t count = arena_give_stack(&state.arena, &state.stacks[class], block_size(class), budget);
    state.popped += count * state.sizes[class];
    return count;
}

HOT size_t drain_slots(size_t class, size_t budget) {
    struct slot_class *slots = &state.slots[class];
    struct cached *stack = state.stacks[class];
    const struct page_map map = state.map;
    size_t count = 0;
    for (; stack && count < budget; count++) {
        char *payload = cache_pop(&stack);
        if (UNLIKELY(!slot_class(&map, payload))) {
            let_go(slots, class * GRANULE);
            give(payload);
            continue;
        }
        struct slab *slab = slab_of(&map, payload);
        if (slab_give(map.base, &slots->slabs, slab, payload, class * GRANULE)) {
            let_go(slots, slab->all);
            give(pages_close(&state.map, slab));
        }
    }
    state.stacks[class] = stack;
    state.popped += count * state.sizes[class];
    return count;
}

/* Left where it is, the map could be all that splits a large hole in two. */
static inline void sink_map(void) {
    char *map = (char *)state.map.pages;
    struct fit fit = map ? arena_fit_before(&state.arena, map, 4 * size_of(map)) : (struct fit){0};
    if (fit.block)
        move_map(arena_take_fit(&state.arena, fit, size_of(map)));
}

/* Blocks go first. Slots yield little for their time, so `tolerated` bytes of them may stay. */
OUT_OF_LINE void drain_classes(size_t budget, size_t tolerated) {
    for (size_t class = CLASSES; class > SLOT_CLASSES; class -= 4) {
        struct cached *const *stacks = &state.stacks[class - 3];
        if (LIKELY(!((uintptr_t)stacks[0] | (uintptr_t)stacks[1] | (uintptr_t)stacks[2] |
                     (uintptr_t)stacks[3])))
            continue;
        for (size_t i = 0; i < 4; i++)
            budget -= drain_blocks(class - i, budget);
    }
    if (backlog() <= tolerated)
        return;
    for (size_t class = SLOT_CLASSES; class > 0; class --)
        budget -= drain_slots(class, budget);
    sink_map();
}

/* For a big block it is worth it anyway: a few cached bytes may be all that splits a hole. */
HOT bool drain(size_t wanted) {
    size_t allowance = MIN_BACKLOG + arena_size(&state.arena) / BACKLOG_SHARE;
    bool big = wanted > larger(allowance, MAX_CLASS_SIZE);
    if (!big && backlog() <= state.granted + allowance)
        return false;
    drain_classes(drain_budget(wanted), big ? 0 : state.granted + allowance / 2);
    return true;
}

#endif
