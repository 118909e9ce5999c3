/* A heap that splits and merges blocks, over one stretch of memory. It never asks for more: its
 * owner raises `end`.
 *
 *   base    first block                     top           end
 *   | spare | used | free | used | ... used | untouched   |
 *
 * No two free blocks touch, and none touches the top.
 *
 * Include tags.h or marks.h first, to choose how the edges of blocks are recorded. Both give:
 *   is_free, is_after_free        about a block, and the one before it
 *   free_size, free_size_before   the size of that block, if it is free
 *   used_size                     the size of a block in use, given the size that was asked for
 *   mark_used, mark_resized       a block in use: a new one after another in use, or an old one
 *   mark_free, mark_after_used    a free block; the block after one that is free no longer
 *   can_mark                      whether a block may start at the top */
#ifndef ALLOCATORS_TUNED_ARENA_H
#define ALLOCATORS_TUNED_ARENA_H

#include "allocators/tuned/bins.h"
#include "allocators/tuned/cache.h"

enum { ARENA_SPARE = MIN_BLOCK }; /* the two words at the base of the links, and the first tag */

struct arena {
    struct edges edges;
    struct bins bins;
    char *top;
    char *end;
};

/* `heads` has `bins` words, all 0. */
static inline struct arena arena_over(char *base, size_t size, word *heads, size_t bins) {
    return (struct arena){.bins = {.base = base, .heads = heads, .last = bins - 1},
                          .top = base + ARENA_SPARE,
                          .end = base + size};
}

HOT size_t arena_size(const struct arena *arena) {
    return (size_t)(arena->end - arena->bins.base);
}

HOT size_t arena_room(const struct arena *arena) {
    return (size_t)(arena->end - arena->top);
}

/* The size of the free block that ends at this one, or 0. */
HOT size_t arena_room_before(const struct arena *arena, char *block) {
    return is_after_free(&arena->edges, block) ? free_size_before(block) : 0;
}

/* The bytes that a block which ends here could grow by. */
HOT size_t arena_room_at(const struct arena *arena, char *place) {
    if (place == arena->top)
        return arena_room(arena);
    return is_free(&arena->edges, place) ? free_size(place) : 0;
}

HOT void arena_file(struct arena *arena, char *block, size_t size) {
    mark_free(&arena->edges, block, size);
    bins_insert(&arena->bins, block, size);
}

/* Frees a block, or a row of them, and merges it with what is free on either side. Returns the
 * size of the room that it is now part of. */
HOT size_t arena_give(struct arena *arena, char *block, size_t size) {
    char *next = block + size;
    if (is_after_free(&arena->edges, block)) {
        size_t before = free_size_before(block);
        block -= before;
        bins_remove(&arena->bins, block, before);
    }
    if (next == arena->top) {
        arena->top = block;
        return arena_room(arena);
    }
    if (is_free(&arena->edges, next)) {
        size_t after = free_size(next);
        bins_remove(&arena->bins, next, after);
        next += after;
    }
    arena_file(arena, block, (size_t)(next - block));
    return (size_t)(next - block);
}

/* Frees blocks of one size from a stack, `budget` at most, and returns how many. Neighbours on a
 * stack are often neighbours in memory, and go back as one. */
HOT size_t arena_give_stack(struct arena *arena, struct cached **stack, size_t size,
                            size_t budget) {
    size_t count = 0;
    while (*stack && count < budget) {
        char *low = cache_pop(stack), *high = low + used_size(low, size);
        for (count++; *stack && count < budget; count++, cache_pop(stack)) {
            char *next = (char *)*stack, *end = next + used_size(next, size);
            if (next == high)
                high = end;
            else if (end == low)
                low = next;
            else
                break;
        }
        arena_give(arena, low, (size_t)(high - low));
    }
    return count;
}

/* Of `room` bytes that end where a free block did, keeps `size` and files the rest, if that makes a
 * block. Returns the size kept, which the caller must mark. */
HOT size_t arena_keep(struct arena *arena, char *block, size_t room, size_t size) {
    if (room - size < MIN_BLOCK) {
        mark_after_used(&arena->edges, block + room);
        return room;
    }
    arena_file(arena, block + size, room - size);
    return size;
}

HOT char *arena_take_fit(struct arena *arena, struct fit fit, size_t size) {
    size_t room = free_size(fit.block);
    bins_take(&arena->bins, fit);
    mark_used(&arena->edges, fit.block, arena_keep(arena, fit.block, room, size));
    return fit.block;
}

HOT bool arena_top_holds(const struct arena *arena, size_t size) {
    return size <= arena_room(arena) && can_mark(&arena->edges, arena->top);
}

HOT char *arena_take_top(struct arena *arena, size_t size) {
    char *block = arena->top;
    arena->top += size;
    mark_used(&arena->edges, block, size);
    return block;
}

/* A block from the bins, or else from the top, or NULL. */
HOT char *arena_take(struct arena *arena, size_t size, size_t probes) {
    struct fit fit = bins_find(&arena->bins, size, probes);
    if (fit.block)
        return arena_take_fit(arena, fit, size);
    return arena_top_holds(arena, size) ? arena_take_top(arena, size) : NULL;
}

/* The free block before this one, if it has `size` bytes. */
static inline struct fit arena_fit_before(const struct arena *arena, char *block, size_t size) {
    size_t before = arena_room_before(arena, block);
    return before < size ? (struct fit){0}
                         : (struct fit){block - before, bin_of(&arena->bins, before)};
}

/* Frees the first `gap` bytes of a block that was just taken, and returns the rest. */
static inline char *arena_drop_front(struct arena *arena, char *block, size_t size, size_t gap) {
    mark_used(&arena->edges, block + gap, size - gap);
    if (gap > 0)
        arena_file(arena, block, gap);
    return block + gap;
}

/* Moves the end of a block up or down. To grow, it must have the room after it. */
HOT void arena_resize(struct arena *arena, char *block, size_t old, size_t size) {
    if (block + old == arena->top) {
        arena->top = block + size;
    } else {
        size_t after = arena_room_at(arena, block + old);
        if (after > 0)
            bins_remove(&arena->bins, block + old, after);
        size = arena_keep(arena, block, old + after, size);
    }
    mark_resized(&arena->edges, block, size);
}

/* Grows a block at its front, into the free block there, and moves its payload down. What is left
 * of the free block must be nothing, or a block. */
static inline char *arena_slide(struct arena *arena, char *block, size_t size, size_t distance) {
    size_t before = free_size_before(block);
    bins_remove(&arena->bins, block - before, before);
    memmove(block - distance, block, size - TAG);
    return arena_drop_front(arena, block - before, before + size, before - distance);
}

#endif
