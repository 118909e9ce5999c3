/* compact: the home of the marks. They live in a block of the heap that they describe, and move to
 * a larger one when the top nears their end. New rows hold garbage until a block is marked there.
 */
#ifndef ALLOCATORS_TUNED_COMPACT_MAP_H
#define ALLOCATORS_TUNED_COMPACT_MAP_H

#include "allocators/tuned/compact/state.h"

enum { FIRST_ROWS = 2 * PLAIN_ROWS + 2 };

HOT size_t map_size(void) {
    return state.arena.edges.row_count * sizeof(uint64_t);
}

static inline bool make_map(struct arena *arena) {
    size_t size = FIRST_ROWS * sizeof(uint64_t);
    if (!heap_grow(arena, size))
        return false;
    arena->edges = (struct edges){arena->bins.base, memset(arena->top, 0, size), FIRST_ROWS};
    arena_take_top(arena, size);
    return true;
}

/* Moves the map to a free block, or else to the top. That may lie beyond the old map, so there the
 * new one has to mark itself. */
OUT_OF_LINE void move_map(struct arena *arena, struct fit fit, size_t size) {
    char *old = (char *)arena->edges.rows;
    size_t old_size = map_size();
    char *block = fit.block ? arena_take_fit(arena, fit, size) : arena->top;
    arena->edges.rows = memcpy(block, old, old_size);
    arena->edges.row_count = size / sizeof(uint64_t);
    if (size > old_size) /* the last block's end may have had no mark until now */
        clear_mark(&arena->edges, granule_of(&arena->edges, arena->top) - 1);
    if (!fit.block)
        arena_take_top(arena, size);
    heap_give(arena, old, old_size);
}

OUT_OF_LINE bool widen_map(struct arena *arena) {
    size_t rows = rows_for(&arena->edges, arena->top);
    size_t size = round_up((rows + rows / MAP_SHARE + MAP_SPARE) * sizeof(uint64_t), GRANULE);
    struct fit fit = bins_find(&arena->bins, size, PROBES);
    if (!fit.block && !heap_grow(arena, size))
        return false;
    move_map(arena, fit, size);
    return true;
}

HOT bool prepare_top(void) {
    return LIKELY(can_mark(&state.arena.edges, state.arena.top)) || widen_map(&state.arena);
}

/* Left where it is, the map could be all that splits a large hole in two. Returns whether it
 * moved. */
HOT bool sink_map(struct arena *arena) {
    struct fit fit = arena_fit_before(arena, (char *)arena->edges.rows, 4 * map_size());
    if (fit.block)
        move_map(arena, fit, map_size());
    return fit.block;
}

#endif
