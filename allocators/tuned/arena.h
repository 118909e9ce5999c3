/* A boundary-tag heap over one stretch of memory. It never asks for more: its owner raises `end`.
 *
 *   base    first block                     top           end
 *   | spare | used | free | used | ... used | untouched   |
 *
 * No two free blocks touch, and none touches the top, which has no tag. */
#ifndef ALLOCATORS_TUNED_ARENA_H
#define ALLOCATORS_TUNED_ARENA_H

#include <string.h>

#include "allocators/tuned/bins.h"

enum { ARENA_SPARE = MIN_BLOCK }; /* the bins' two words, and the first tag */

struct arena {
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

HOT void arena_file(struct arena *arena, char *block, size_t size) {
    mark_free(block, size);
    bins_insert(&arena->bins, block, size);
}

/* Frees a block, and merges it with what is free on either side. */
HOT void arena_give(struct arena *arena, char *block) {
    char *next = block + size_of(block);
    if (is_after_free(block)) {
        size_t before = room_before(block);
        block -= before;
        bins_remove(&arena->bins, block, before);
    }
    if (next == arena->top) {
        arena->top = block;
        return;
    }
    if (is_free(next)) {
        size_t after = size_of(next);
        bins_remove(&arena->bins, next, after);
        next += after;
    } else {
        *tag_of(next) |= AFTER_FREE;
    }
    arena_file(arena, block, (size_t)(next - block));
}

/* Of `room` bytes that end where a free block did, keeps `size` and files the rest if that makes a
 * block. Returns the size kept. */
HOT size_t arena_keep(struct arena *arena, char *block, size_t room, size_t size) {
    if (room - size < MIN_BLOCK) {
        *tag_of(block + room) &= ~(word)AFTER_FREE;
        return room;
    }
    arena_file(arena, block + size, room - size);
    return size;
}

HOT char *arena_take_fit(struct arena *arena, struct fit fit, size_t size) {
    size_t room = size_of(fit.block);
    bins_remove_from(&arena->bins, fit.bin, fit.block);
    *tag_of(fit.block) = to_word(arena_keep(arena, fit.block, room, size));
    return fit.block;
}

/* The top must have the room. */
HOT char *arena_take_top(struct arena *arena, size_t size) {
    char *block = arena->top;
    arena->top += size;
    *tag_of(block) = to_word(size);
    return block;
}

/* A block from the bins, or else from the top, or NULL. */
HOT char *arena_take(struct arena *arena, size_t size, size_t probes) {
    struct fit fit = bins_find(&arena->bins, size, probes);
    if (fit.block)
        return arena_take_fit(arena, fit, size);
    return size <= arena_room(arena) ? arena_take_top(arena, size) : NULL;
}

/* The distance to the next aligned address that leaves nothing, or a whole block, before it. */
HOT size_t gap_before(const char *block, size_t alignment) {
    size_t gap = -(uintptr_t)block & (alignment - 1);
    return gap == 0 || gap >= MIN_BLOCK ? gap : gap + alignment;
}

/* Frees the front of a block that was just taken, and returns the rest. */
static inline char *arena_drop_front(struct arena *arena, char *block, size_t gap) {
    if (gap > 0) {
        *tag_of(block + gap) = to_word(size_of(block) - gap) | AFTER_FREE;
        arena_file(arena, block, gap);
    }
    return block + gap;
}

/* arena_take, for an alignment that is a power of two above GRANULE. */
static inline char *arena_take_aligned(struct arena *arena, size_t size, size_t alignment,
                                       size_t probes) {
    struct fit fit = bins_find(&arena->bins, size, probes);
    if (fit.block && gap_before(fit.block, alignment) + size > size_of(fit.block))
        fit = bins_find(&arena->bins, size + alignment + MIN_BLOCK - GRANULE, probes);
    size_t gap = gap_before(fit.block ? fit.block : arena->top, alignment);
    if (fit.block)
        return arena_drop_front(arena, arena_take_fit(arena, fit, gap + size), gap);
    if (gap + size > arena_room(arena))
        return NULL;
    return arena_drop_front(arena, arena_take_top(arena, gap + size), gap);
}

/* Frees the end of a block, if that makes a block. */
static inline void arena_shrink(struct arena *arena, char *block, size_t size) {
    size_t rest = size_of(block) - size;
    if (rest < MIN_BLOCK)
        return;
    set_size(block, size);
    *tag_of(block + size) = to_word(rest);
    arena_give(arena, block + size);
}

/* The bytes that a block could grow by without moving. */
HOT size_t arena_room_after(const struct arena *arena, char *block) {
    char *next = block + size_of(block);
    if (next == arena->top)
        return arena_room(arena);
    return is_free(next) ? size_of(next) : 0;
}

/* Grows a block into the room after it, which must be enough. */
HOT void arena_expand(struct arena *arena, char *block, size_t size) {
    size_t old = size_of(block);
    char *next = block + old;
    if (next == arena->top) {
        arena->top = block + size;
    } else {
        size_t after = size_of(next);
        bins_remove(&arena->bins, next, after);
        size = arena_keep(arena, block, old + after, size);
    }
    set_size(block, size);
}

/* Grows a block at its front, into the free block there, and moves its payload down. What is left
 * of the free block must be nothing, or a block. */
static inline char *arena_slide(struct arena *arena, char *block, size_t distance) {
    size_t size = size_of(block), before = room_before(block);
    char *hole = block - before;
    bins_remove(&arena->bins, hole, before);
    memmove(block - distance, block, size - TAG);
    *tag_of(hole) = to_word(before + size);
    return arena_drop_front(arena, hole, before - distance);
}

#endif
