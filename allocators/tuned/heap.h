/* What `fast` and `compact` share: an arena and its slabs over mem_sbrk, and the order in which
 * they look for room: the bins, the top, the cache's backlog, and last a higher break.
 *
 * The file that includes this one sets the policy. It defines these constants first:
 *   PROBES        how many blocks of a bin a search looks at
 *   GROWTH_SHARE  the break rises by at least this part of the heap
 * and the function `drain` after. */
#ifndef ALLOCATORS_TUNED_HEAP_H
#define ALLOCATORS_TUNED_HEAP_H

#include "allocators/parts/contract.h"
#include "allocators/tuned/slabs.h"

/* The most cached blocks that one call merges, unless memory has run out. */
enum { DRAIN_LIMIT = 16384 };

/* A block that slides down leaves this much, so that small blocks settle before it, not behind. */
enum { SLIDE_RESERVE = 256, SLIDE_SHARE = 16 };

struct heap {
    struct arena arena;
    struct page_map map;
};

/* Gives cached blocks back to the heap, if there are enough to be worth it, or all of them if it
 * is urgent. Returns whether it gave any. */
HOT bool drain(bool urgent);

static inline bool heap_init(struct heap *heap, word *heads, size_t bins) {
    char *base = mem_sbrk(ARENA_SPARE);
    if (base == (void *)-1)
        return false;
    *heap = (struct heap){.arena = arena_over(base, ARENA_SPARE, heads, bins)};
    return true;
}

HOT bool heap_raise(struct heap *heap, size_t bytes) {
    size_t total = arena_size(&heap->arena) + bytes;
    if (to_bytes(to_word(total)) != total || !raise_break(bytes))
        return false;
    heap->arena.end += bytes;
    return true;
}

/* Raises the break until the top has `room` bytes, which it has not yet. */
HOT bool heap_grow(struct heap *heap, size_t room) {
    size_t lack = room - arena_room(&heap->arena);
    size_t step = arena_size(&heap->arena) / GROWTH_SHARE / GRANULE * GRANULE;
    return heap_raise(heap, larger(step, lack)) || (step > lack && heap_raise(heap, lack));
}

OUT_OF_LINE char *heap_search(struct heap *heap, size_t size, size_t alignment, size_t probes) {
    if (alignment > GRANULE)
        return arena_take_aligned(&heap->arena, size, alignment, probes);
    return arena_take(&heap->arena, size, probes);
}

/* With the break at its limit, any delay is better than failure. */
OUT_OF_LINE char *heap_scavenge(struct heap *heap, size_t size, size_t alignment) {
    drain(true);
    char *block = heap_search(heap, size, alignment, SIZE_MAX);
    if (!block && heap_grow(heap, gap_before(heap->arena.top, alignment) + size))
        block = heap_search(heap, size, alignment, PROBES);
    return block;
}

/* Finds a block after the bins and the top have failed. */
OUT_OF_LINE char *heap_make_room(struct heap *heap, size_t size) {
    char *block = drain(false) ? heap_search(heap, size, GRANULE, PROBES) : NULL;
    if (block)
        return block;
    if (heap_grow(heap, size))
        return arena_take_top(&heap->arena, size);
    return heap_scavenge(heap, size, GRANULE);
}

HOT char *heap_take(struct heap *heap, size_t size) {
    char *block = arena_take(&heap->arena, size, PROBES);
    return block ? block : heap_make_room(heap, size);
}

OUT_OF_LINE void heap_give(struct heap *heap, char *block) {
    arena_give(&heap->arena, block);
}

static inline char *heap_take_pages(struct heap *heap, size_t size) {
    char *block = heap_search(heap, size, PAGE, PROBES);
    if (!block && drain(false))
        block = heap_search(heap, size, PAGE, PROBES);
    if (!block && heap_grow(heap, gap_before(heap->arena.top, PAGE) + size))
        block = heap_search(heap, size, PAGE, PROBES);
    return block;
}

/* Moves the map to a block with room for half as many pages again. */
OUT_OF_LINE bool heap_widen_map(struct heap *heap, size_t pages) {
    size_t size = block_for(pages + pages / 2 + 32);
    uint8_t *bytes = (uint8_t *)heap_take(heap, size);
    if (!bytes)
        return false;
    struct page_map old = heap->map;
    heap->map = (struct page_map){bytes, size - TAG};
    memset(bytes + old.pages, 0, heap->map.pages - old.pages);
    if (old.bytes) {
        memcpy(bytes, old.bytes, old.pages);
        heap_give(heap, (char *)old.bytes);
    }
    return true;
}

/* The slots of a new slab: none if there is no room for one. */
static inline struct chain heap_open_slab(struct heap *heap, size_t class, size_t pages) {
    char *block = heap_take_pages(heap, pages * PAGE);
    if (!block)
        return (struct chain){0};
    size_t reach = page_of(&heap->arena, block) + pages;
    if (reach > heap->map.pages && !heap_widen_map(heap, reach)) {
        heap_give(heap, block);
        return (struct chain){0};
    }
    return slab_open(&heap->arena, &heap->map, block, pages, class);
}

/* Grows a block with the help of the free block before it. The copy must win a fair share of the
 * block's size, or a block that grows in small steps would be copied at each. */
OUT_OF_LINE char *heap_slide(struct heap *heap, char *block, size_t size) {
    struct arena *arena = &heap->arena;
    size_t old = size_of(block), before = room_before(block);
    if (before < SLIDE_RESERVE + larger(old / SLIDE_SHARE, SLIDE_RESERVE))
        return NULL;
    size_t slid = old + before - SLIDE_RESERVE;
    if (slid + arena_room_after(arena, block) < size &&
        !(block + old == arena->top && heap_grow(heap, size - slid)))
        return NULL;
    block = arena_slide(arena, block, slid - old);
    if (slid < size)
        arena_expand(arena, block, size);
    else
        arena_shrink(arena, block, size);
    return block;
}

/* Resizes a tagged block where it is, or a little lower. Returns NULL if it has to move. */
HOT char *heap_resize(struct heap *heap, char *block, size_t size) {
    struct arena *arena = &heap->arena;
    size_t old = size_of(block);
    if (size <= old) {
        arena_shrink(arena, block, size);
        return block;
    }
    if (size - old > arena_room_after(arena, block)) {
        char *slid = is_after_free(block) ? heap_slide(heap, block, size) : NULL;
        if (slid || block + old != arena->top || !heap_grow(heap, size - old))
            return slid;
    }
    arena_expand(arena, block, size);
    return block;
}

#endif
