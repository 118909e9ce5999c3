/* Slabs in a heap of tagged blocks. Such a slab fills whole pages, and a map with an entry for each
 * page tells slots from blocks. A slot of class c has 16c bytes.
 *
 *   | slot | slot | slot | slot | slot | slot | .. | struct slab | the next block's tag
 *   | page                  | page                               |
 *     class, 1 to follow      class, 0 to follow                    its entries in the map
 */
#ifndef ALLOCATORS_TUNED_PAGES_H
#define ALLOCATORS_TUNED_PAGES_H

#include "allocators/tuned/tags.h"

#include "allocators/tuned/arena.h"
#include "allocators/tuned/slab.h"

enum { PAGE = 1024, MAX_SLAB_PAGES = 16, SLOT_CLASSES = 16 };
enum { SLAB_END = (sizeof(struct slab) + TAG + GRANULE - 1) / GRANULE * GRANULE };

struct page {
    uint8_t class; /* 0 outside slabs */
    uint8_t to_follow;
};

struct page_map {
    char *base;
    struct page *pages;
    size_t count; /* no slab lies beyond these */
};

HOT size_t page_of(const struct page_map *map, const void *place) {
    return ((uintptr_t)place - (uintptr_t)map->base) / PAGE;
}

/* The class of a slot, or 0 for a tagged block. */
HOT size_t slot_class(const struct page_map *map, const void *payload) {
    size_t page = page_of(map, payload);
    return LIKELY(page < map->count) ? map->pages[page].class : 0;
}

HOT struct slab *slab_of(const struct page_map *map, const void *slot) {
    size_t page = page_of(map, slot);
    size_t end = (page + map->pages[page].to_follow + 1) * PAGE;
    return (struct slab *)(map->base + end - SLAB_END);
}

/* The slots leave less than a page of their slab unused. */
HOT size_t slab_pages(const struct slab *slab) {
    return round_up((size_t)slab->all + SLAB_END, PAGE) / PAGE;
}

HOT char *slab_block(struct slab *slab) {
    return (char *)slab + SLAB_END - slab_pages(slab) * PAGE;
}

/* Makes a slab of a block that starts a page, within the map. Returns all its slots. */
static inline struct chain pages_open(struct page_map *map, char *block, size_t class) {
    size_t pages = size_of(block) / PAGE, room = pages * PAGE - SLAB_END;
    struct page *entries = &map->pages[page_of(map, block)];
    for (size_t i = 0; i < pages; i++)
        entries[i] = (struct page){(uint8_t) class, (uint8_t)(pages - 1 - i)};
    return slab_open((struct slab *)(block + room), block, room, class * GRANULE);
}

/* Takes an empty slab off the map, and returns its block. */
static inline char *pages_close(struct page_map *map, struct slab *slab) {
    char *block = slab_block(slab);
    memset(&map->pages[page_of(map, block)], 0, slab_pages(slab) * sizeof(struct page));
    return block;
}

/* The distance to the next aligned address that leaves nothing, or a whole block, before it. */
HOT size_t gap_before(const char *block, size_t alignment) {
    size_t gap = -(uintptr_t)block & (alignment - 1);
    return gap == 0 || gap >= MIN_BLOCK ? gap : gap + alignment;
}

/* arena_take, for an alignment that is a power of two above GRANULE. */
OUT_OF_LINE char *arena_take_aligned(struct arena *arena, size_t size, size_t alignment) {
    struct fit fit = bins_find(&arena->bins, size, 1);
    if (fit.block && gap_before(fit.block, alignment) + size > free_size(fit.block))
        fit = bins_find(&arena->bins, size + alignment + MIN_BLOCK - GRANULE, 1);
    size_t gap = gap_before(fit.block ? fit.block : arena->top, alignment);
    if (!fit.block && !arena_top_holds(arena, gap + size))
        return NULL;
    char *block =
        fit.block ? arena_take_fit(arena, fit, gap + size) : arena_take_top(arena, gap + size);
    return arena_drop_front(arena, block, size_of(block), gap);
}

#endif
