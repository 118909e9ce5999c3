/* compact: best fit with no tags. A map with one bit for each 16 bytes records where blocks start
 * and which are free, so a payload costs its rounded size and 1/128 more. Freed blocks wait briefly
 * in a cache, and are merged before the break would rise.
 *
 * A call merges a bounded number of blocks, unless memory has run out, and its mean cost does not
 * depend on the heap's size. The heap can grow to 64 GiB. docs/design.md has the whole picture. */
#include "allocators/allocator.h"
#include "allocators/tuned/compact/check.h"
#include "allocators/tuned/compact/drain.h"
#include "allocators/tuned/compact/refill.h"

static bool compact_init(void) {
    memset(&state, 0, sizeof state);
    return heap_init(&state.arena, &state.only_bin, 1) && make_map(&state.arena);
}

OUT_OF_LINE void *malloc_fresh(size_t size) {
    if (UNLIKELY(!state.tables) && state.young_blocks > YOUNG_BLOCKS)
        make_tables();
    settle_pile();
    return payload_of(heap_take(&state.arena, size), size);
}

HOT void *malloc_large(size_t request) {
    if (UNLIKELY(!is_possible(request)))
        return NULL;
    size_t size = block_for(request);
    struct cached **pile = &state.pile;
    state.young_blocks++;
    for (int i = 0; i < PILE_LOOKS && *pile; i++, pile = &(*pile)->next)
        if (((struct sized *)*pile)->size == size)
            return (char *)cache_pop(pile) + head_of(size);
    return malloc_fresh(size);
}

ENTRY_POINT void *compact_malloc(size_t request) {
    if (UNLIKELY(request - 1 >= state.small_limit))
        return malloc_large(request);
    struct tables *tables = state.tables;
    size_t class = (request + GRANULE - 1) / GRANULE;
    return LIKELY(tables->stacks[class]) ? pop(tables, class) : refill(tables, class);
}

/* Lowering the top is quicker than the pile, when there is nothing to merge with. */
OUT_OF_LINE void free_large(char *payload, uint64_t marks) {
    struct arena *arena = &state.arena;
    size_t size = size_at(payload, marks);
    char *block = payload - head_of(size);
    state.young_blocks--;
    if (block + size == arena->top && !is_after_free(&arena->edges, block)) {
        arena->top = block;
    } else {
        ((struct sized *)block)->size = size;
        cache_push(&state.pile, block);
    }
}

ENTRY_POINT void compact_free(void *payload) {
    if (UNLIKELY(!payload))
        return;
    uint64_t marks = marks_from(&state.arena.edges, payload);
    if (LIKELY(marks > 1 && near_class(marks) * GRANULE <= state.small_limit))
        push(state.tables, near_class(marks), payload);
    else
        free_large(payload, marks);
}

/* A large block that has been outgrown is unlikely to be asked for again, so it is not cached. */
OUT_OF_LINE void *move(char *payload, size_t old, size_t request) {
    void *moved = allocate_to_grow(compact_malloc, old, request);
    if (!moved)
        return NULL;
    memcpy(moved, payload, old - head_of(old));
    if (old <= state.small_limit) {
        push(state.tables, old / GRANULE, payload);
    } else {
        state.young_blocks--;
        heap_give(&state.arena, payload - head_of(old), old);
    }
    return moved;
}

/* Cached blocks may stand where a growing block could go. Now and then they are merged for it. */
HOT void clear_way(size_t old, size_t size) {
    if (size <= MIN_BIG)
        return;
    if (size > old + arena_size(&state.arena) / BIG_SHARE)
        drain(size);
    else if (passes_milestone(old, size, SMALL_STEP))
        drain_pile(&state.pile, EVERYTHING, DRAIN_LIMIT);
    if (old > arena_size(&state.arena) / 2)
        sink_map(&state.arena);
}

/* A block that crosses MAX_PLAIN gains or loses its head, and its payload shifts by that much. */
OUT_OF_LINE void *resize(char *payload, size_t old, size_t request) {
    size_t size = block_for(request);
    char *block = payload - head_of(old);
    if (head_of(size) < head_of(old))
        memmove(block, payload, size);
    clear_way(old, size);
    block = heap_resize(&state.arena, block, old, size);
    if (!block)
        return move(payload, old, request);
    if (head_of(size) > head_of(old))
        memmove(block + GRANULE, block, old);
    return payload_of(block, size);
}

/* A large block keeps the room that allocate_to_grow may have given it. */
HOT bool already_suits(size_t old, size_t request) {
    size_t size = block_for(request);
    if (old > MAX_PLAIN)
        return old - size <= old / SMALL_STEP;
    return size == old || (old == GRANULE && request <= GRANULE);
}

HOT bool is_cached(size_t size) {
    return size <= state.small_limit && state.tables->stacks[size / GRANULE];
}

ENTRY_POINT void *compact_realloc(void *payload, size_t request) {
    if (UNLIKELY(!payload || !is_possible(request)))
        return realloc_edge_case(compact_malloc, compact_free, payload, request);
    size_t old = size_at(payload, marks_from(&state.arena.edges, payload));
    size_t size = block_for(request);
    if (already_suits(old, request))
        return payload;
    if (old == GRANULE || (size > old && is_cached(size)))
        return move(payload, old, request);
    return resize(payload, old, request);
}

static void *compact_calloc(size_t count, size_t size) {
    return calloc_with(compact_malloc, count, size);
}

const struct allocator compact_allocators[] = {
    {"compact", "best fit with one bit for each 16 bytes in place of tags, tuned for space",
     compact_init, compact_malloc, compact_free, compact_realloc, compact_calloc, compact_check},
    {0},
};
