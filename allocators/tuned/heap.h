/* An arena over mem_sbrk, and the order in which both allocators look for room: the bins, the top,
 * the cache's backlog, and last a higher break.
 *
 * The allocator that includes this file sets the policy. It defines these constants first:
 *   PROBES                     how many blocks of a bin a search looks at
 *   MIN_GROWTH, GROWTH_SHARE   the break rises by at least these bytes plus this part of the heap
 * and the functions `drain` and `prepare_top` after. */
#ifndef ALLOCATORS_TUNED_HEAP_H
#define ALLOCATORS_TUNED_HEAP_H

#include "allocators/parts/contract.h"
#include "allocators/tuned/arena.h"

/* The most cached blocks that one call merges, unless memory has run out. */
enum { DRAIN_LIMIT = 32768 };
#define EVERYTHING SIZE_MAX

/* A copy is paid for if it wins room for this share of the block's size, or if the block is small.
 */
enum { SMALL_STEP = 16, ALWAYS_COPIED = 4096 };

/* Gives cached blocks back to the arena, if that is worth the time for a block of `wanted` bytes.
 * Returns whether it did. With EVERYTHING it must empty the cache. */
HOT bool drain(size_t wanted);

/* Makes sure that a block may start at the top. Returns false if there is no memory for that. */
HOT bool prepare_top(void);

HOT size_t drain_budget(size_t wanted) {
    return wanted == EVERYTHING ? SIZE_MAX : DRAIN_LIMIT;
}

/* Whether a block grows past one of `steps` sizes in each doubling: so it is seldom true. */
HOT bool passes_milestone(size_t old, size_t size, size_t steps) {
    return size > old && (old ^ size) > old / steps;
}

static inline bool heap_init(struct arena *arena, word *heads, size_t bins) {
    char *base = mem_sbrk(ARENA_SPARE);
    if (base == (void *)-1)
        return false;
    *arena = arena_over(base, ARENA_SPARE, heads, bins);
    return true;
}

/* The heap may grow only as far as a word can count. */
HOT bool heap_raise(struct arena *arena, size_t bytes) {
    size_t words = (arena_size(arena) + bytes) >> WORD_SHIFT;
    if ((word)words != words || !raise_break(bytes))
        return false;
    arena->end += bytes;
    return true;
}

/* Raises the break, if need be, until the top has `room` bytes. */
HOT bool heap_grow(struct arena *arena, size_t room) {
    if (room <= arena_room(arena))
        return true;
    size_t lack = room - arena_room(arena);
    size_t step = MIN_GROWTH + arena_size(arena) / GROWTH_SHARE / GRANULE * GRANULE;
    return heap_raise(arena, larger(step, lack)) || (step > lack && heap_raise(arena, lack));
}

HOT char *heap_take_top(struct arena *arena, size_t size) {
    return prepare_top() && heap_grow(arena, size) ? arena_take_top(arena, size) : NULL;
}

OUT_OF_LINE char *heap_search(struct arena *arena, size_t size, size_t probes) {
    return arena_take(arena, size, probes);
}

/* With the break at its limit, any delay is better than failure. */
OUT_OF_LINE char *heap_scavenge(struct arena *arena, size_t size) {
    drain(EVERYTHING);
    char *block = heap_search(arena, size, SIZE_MAX);
    return block ? block : heap_take_top(arena, size);
}

/* Finds a block after the bins and the top have failed. */
OUT_OF_LINE char *heap_make_room(struct arena *arena, size_t size) {
    char *block = drain(size) ? heap_search(arena, size, PROBES) : NULL;
    if (!block)
        block = heap_take_top(arena, size);
    return block ? block : heap_scavenge(arena, size);
}

HOT char *heap_take(struct arena *arena, size_t size) {
    char *block = arena_take(arena, size, PROBES);
    return block ? block : heap_make_room(arena, size);
}

OUT_OF_LINE size_t heap_give(struct arena *arena, char *block, size_t size) {
    return arena_give(arena, block, size);
}

/* Whether a block that ends here can grow by `more`, with a higher break if it is the last. */
HOT bool heap_has_room_at(struct arena *arena, char *place, size_t more) {
    return place == arena->top ? heap_grow(arena, more) : more <= arena_room_at(arena, place);
}

/* What a block that slides down leaves free, so that small blocks settle before it, not behind. */
HOT size_t slide_reserve(size_t size) {
    return 256 + round_up(size / 128, GRANULE);
}

/* Grows a block with the help of the free block before it. The copy must win a fair share of the
 * block's size, or a block that grows in small steps would be copied at each. */
OUT_OF_LINE char *heap_slide(struct arena *arena, char *block, size_t old, size_t size) {
    size_t slid = old + free_size_before(block) - slide_reserve(old);
    if (slid < size && !heap_has_room_at(arena, block + old, size - slid))
        return NULL;
    block = arena_slide(arena, block, old, slid - old);
    arena_resize(arena, block, slid, size);
    return block;
}

/* The last block can grow without a copy, so it slides only now and then. */
HOT bool is_worth_sliding(const struct arena *arena, char *block, size_t old, size_t size) {
    return arena_room_before(arena, block) >= 2 * slide_reserve(old) + old / SMALL_STEP &&
           (block + old != arena->top || passes_milestone(old, size, SMALL_STEP));
}

/* Resizes a block where it is, or a little lower. Returns NULL if it has to move elsewhere. */
HOT char *heap_resize(struct arena *arena, char *block, size_t old, size_t size) {
    if (size > old + arena_room_at(arena, block + old)) {
        if (is_worth_sliding(arena, block, old, size))
            return heap_slide(arena, block, old, size);
        if (!heap_has_room_at(arena, block + old, size - old))
            return NULL;
    }
    arena_resize(arena, block, old, size);
    return block;
}

/* Allocates for a block that has to move. One that grows in small steps gets room for a few more,
 * or two such blocks could take turns at being copied on every step. */
HOT void *allocate_to_grow(void *(*allocate)(size_t size), size_t capacity, size_t request) {
    size_t ample = capacity + capacity / SMALL_STEP;
    void *payload = UNLIKELY(capacity > ALWAYS_COPIED && ample > request) ? allocate(ample) : NULL;
    return payload ? payload : allocate(request);
}

/* The cases of realloc that need no resizing. */
OUT_OF_LINE void *realloc_edge_case(void *(*allocate)(size_t size), void (*release)(void *payload),
                                    void *payload, size_t request) {
    if (!payload)
        return allocate(request);
    if (request == 0)
        release(payload);
    return NULL;
}

#endif
