/* Slabs: blocks of the arena that are cut into equal slots with no tags. A slot of class c has
 * 16c bytes. A slab fills whole pages, and a map with a byte for each page tells slots from blocks.
 *
 *   | slot | slot | slot | slot | slot | slot | .. | struct slab | the next block's tag
 *   | page                  | page                               |
 *     class, 1 to follow      class, 0 to follow                    its bytes in the map
 *
 * Slots leave a slab all at once, as a chain, and come back one at a time. */
#ifndef ALLOCATORS_TUNED_SLABS_H
#define ALLOCATORS_TUNED_SLABS_H

#include "allocators/tuned/arena.h"
#include "allocators/tuned/cache.h"

enum { PAGE = 1024, MAX_SLAB_PAGES = 8, SLOT_CLASSES = 16, MAX_SLOT = SLOT_CLASSES * GRANULE };
enum { MAP_CLASSES = 32 }; /* a byte of the map is class + MAP_CLASSES * pages to follow */

struct slab {
    struct links links;  /* among its class's slabs that have spare slots */
    uint16_t first : 13; /* how far before this struct the chain of spare slots starts */
    uint16_t more_pages : 3;
    uint16_t spare;
};

enum { SLAB_END = (sizeof(struct slab) + TAG + GRANULE - 1) / GRANULE * GRANULE };

struct page_map {
    uint8_t *bytes;
    size_t pages; /* no slab lies beyond these */
};

HOT size_t page_of(const struct arena *arena, const void *place) {
    return ((uintptr_t)place - (uintptr_t)arena->bins.base) / PAGE;
}

/* The class of a slot. It is 0 for a tagged block, and for NULL. */
HOT size_t slot_class(const struct arena *arena, const struct page_map *map, const void *payload) {
    size_t page = page_of(arena, payload);
    return page < map->pages ? map->bytes[page] % MAP_CLASSES : 0;
}

HOT struct slab *slab_of(const struct arena *arena, const struct page_map *map, const void *slot) {
    size_t page = page_of(arena, slot);
    size_t end = (page + map->bytes[page] / MAP_CLASSES + 1) * PAGE;
    return (struct slab *)(arena->bins.base + end - SLAB_END);
}

HOT size_t slab_capacity(size_t pages) {
    return pages * PAGE - SLAB_END;
}

HOT char *slab_start(struct slab *slab) {
    return (char *)slab - slab_capacity((slab->more_pages + 1U));
}

/* Makes a slab of a block that starts a page, within the map. Returns all its slots. */
static inline struct chain slab_open(const struct arena *arena, struct page_map *map, char *block,
                                     size_t pages, size_t class) {
    uint8_t *bytes = &map->bytes[page_of(arena, block)];
    for (size_t i = 0; i < pages; i++)
        bytes[i] = (uint8_t)(class + MAP_CLASSES * (pages - 1 - i));
    *(struct slab *)(block + slab_capacity(pages)) = (struct slab){.more_pages = (pages - 1) & 7};
    return chain_over(block, slab_capacity(pages), class * GRANULE);
}

/* Takes the spare slots of the first slab of a list that is not empty. */
static inline struct chain slab_take_spares(const struct arena *arena, word *list, size_t class) {
    struct slab *slab = (struct slab *)linked(&arena->bins, *list);
    struct chain chain = {(struct cached *)((char *)slab - slab->first),
                          slab->spare * class * GRANULE};
    list_remove(&arena->bins, list, &slab->links);
    slab->spare = 0;
    return chain;
}

OUT_OF_LINE void slab_close(struct arena *arena, struct page_map *map, word *list,
                            struct slab *slab) {
    char *block = slab_start(slab);
    list_remove(&arena->bins, list, &slab->links);
    memset(&map->bytes[page_of(arena, block)], 0, (slab->more_pages + 1U));
    arena_give(arena, block);
}

/* Gives a slot back to its slab, and the slab to the arena if that was its last. */
HOT void slab_give(struct arena *arena, struct page_map *map, word *list, void *slot,
                   size_t class) {
    struct slab *slab = slab_of(arena, map, slot);
    struct cached *next = (struct cached *)((char *)slab - slab->first);
    if (slab->spare == 0) {
        next = NULL;
        list_insert(&arena->bins, list, &slab->links);
    }
    ((struct cached *)slot)->next = next;
    slab->first = (uint16_t)((char *)slab - (char *)slot);
    slab->spare++;
    if ((slab->spare + 1U) * class * GRANULE > slab_capacity((slab->more_pages + 1U)))
        slab_close(arena, map, list, slab);
}

#endif
