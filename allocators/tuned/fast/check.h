/* fast: the heap checker. docs/design.md lists the invariants. */
#ifndef ALLOCATORS_TUNED_FAST_CHECK_H
#define ALLOCATORS_TUNED_FAST_CHECK_H

#include "allocators/tuned/fast/state.h"

#include "allocators/tuned/check.h"

/* What the walk over the blocks in use has met. */
struct survey {
    uint64_t slabs_with_spares;
    size_t slab_pages;
    bool run, map;
};

static const char *check_slab_block(struct survey *survey, char *block, size_t class) {
    const struct page_map *map = &state.map;
    size_t first = page_of(map, block), pages = size_of(block) / PAGE;
    REQUIRE(class <= SLOT_CLASSES && (uintptr_t)block % PAGE == 0 && pages > 0 &&
                first + pages <= map->count,
            "the page map shows a slab where there is none");
    for (size_t i = 0; i < pages; i++)
        REQUIRE(map->pages[first + i].class == class &&
                    map->pages[first + i].to_follow == pages - 1 - i,
                "the page map is wrong about a slab");
    struct slab *slab = slab_of(map, block);
    survey->slab_pages += pages;
    if (slab->first)
        count_in(&survey->slabs_with_spares, slab);
    return check_slab(slab, block, pages * PAGE - SLAB_END, class * GRANULE);
}

static const char *check_used_block(void *context, char *block) {
    struct survey *survey = context;
    survey->run |= block == state.run && !label_of(block);
    survey->map |= block == (char *)state.map.pages &&
                   state.map.count * sizeof(struct page) <= size_of(block) - TAG;
    size_t class = slot_class(&state.map, block);
    if (class)
        return check_slab_block(survey, block, class);
    class = label_of(block);
    REQUIRE(!class || (class <= CLASSES && size_of(block) - block_size(class) < MIN_BLOCK),
            "a block's label does not suit its size");
    return NULL;
}

static const char *check_slab_lists(const struct survey *survey) {
    const struct page_map *map = &state.map;
    uint64_t listed = 0;
    for (size_t class = 1; class <= SLOT_CLASSES; class ++) {
        word link = state.slots[class].slabs;
        for (word before = 0; link; before = link, link = links_at(map->base, link)->next) {
            PASS_ON(check_node(&state.arena, link, before));
            REQUIRE(slot_class(map, linked(map->base, link)) == class,
                    "a slab is on the wrong list");
            count_in(&listed, linked(map->base, link));
        }
    }
    REQUIRE(listed == survey->slabs_with_spares,
            "the lists do not hold just the slabs with spares");
    return NULL;
}

static size_t mapped_pages(void) {
    size_t count = 0;
    for (size_t page = 0; page < state.map.count; page++)
        count += state.map.pages[page].class != 0;
    return count;
}

static bool is_of_class(char *entry, size_t class) {
    if (class_of(entry) != class)
        return false;
    if (!slot_class(&state.map, entry))
        return !is_free(&state.arena.edges, entry);
    struct slab *slab = slab_of(&state.map, entry);
    size_t offset = (size_t)(entry - slab_block(slab));
    return offset < slab->all && offset % state.sizes[class] == 0;
}

static const char *check_cache(void) {
    size_t bytes = 0;
    for (size_t class = 1; class <= CLASSES; class ++)
        PASS_ON(check_stack(&state.arena, state.stacks[class], class, state.sizes[class],
                            is_of_class, &bytes));
    REQUIRE(bytes == backlog(), "the cache is miscounted");
    return NULL;
}

static const char *fast_check(void) {
    struct survey survey = {.run = state.run == NO_RUN, .map = state.map.count == 0};
    PASS_ON(check_arena(&state.arena, (struct walker){size_of, check_used_block, &survey}));
    REQUIRE(survey.run, "the run is not a block in use");
    REQUIRE(survey.map, "the page map is not a block in use");
    REQUIRE(survey.slab_pages == mapped_pages(), "the page map shows a slab where there is none");
    PASS_ON(check_slab_lists(&survey));
    return check_cache();
}

#endif
