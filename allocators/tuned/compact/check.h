/* compact: the heap checker. docs/design.md lists the invariants. */
#ifndef ALLOCATORS_TUNED_COMPACT_CHECK_H
#define ALLOCATORS_TUNED_COMPACT_CHECK_H

#include "allocators/tuned/compact/map.h"

#include "allocators/tuned/check.h"

/* The size of a block in use, or 0 if its head and its marks disagree. */
static size_t size_in_use(char *block) {
    if (block == (char *)state.arena.edges.rows)
        return map_size();
    size_t size = plain_size(&state.arena.edges, block);
    if (size <= MAX_PLAIN)
        return size;
    size = ((struct sized *)block)->size;
    return size > MAX_PLAIN ? size : 0;
}

/* The map and the tables, as the walk meets them. */
struct survey {
    bool map, tables;
};

static const char *check_used_block(void *context, char *block) {
    struct survey *survey = context;
    const struct edges *edges = &state.arena.edges;
    REQUIRE(is_marked(edges, granule_of(edges, block)), "the start of a block has no mark");
    survey->map |= block == (char *)edges->rows;
    survey->tables |= block == (char *)state.tables && size_in_use(block) >= sizeof *state.tables;
    return NULL;
}

static bool is_block_in_use(char *place) {
    const struct edges *edges = &state.arena.edges;
    return is_inside(&state.arena, place) && can_mark(edges, place) &&
           is_marked(edges, granule_of(edges, place)) && !is_free(edges, place);
}

static bool is_slab(char *place) {
    return is_block_in_use(place) && size_in_use(place) <= MAX_SLAB &&
           size_in_use(place) == ((struct slab *)place)->all + (size_t)GRANULE;
}

static bool is_of_class(char *entry, size_t class) {
    const struct edges *edges = &state.arena.edges;
    if (class > 1)
        return is_block_in_use(entry) && size_in_use(entry) == class * GRANULE;
    if (granule_of(edges, entry) / 64 >= edges->row_count)
        return false;
    char *slab = block_around(edges, entry);
    return slab != entry && is_slab(slab);
}

static const char *check_stacks(const struct tables *tables) {
    size_t bytes = 0;
    for (size_t class = 1; class <= CLASSES; class ++)
        PASS_ON(check_stack(&state.arena, tables->stacks[class], class, class * GRANULE,
                            is_of_class, &bytes));
    REQUIRE(bytes == backlog(tables), "the cache is miscounted");
    return NULL;
}

static const char *check_slabs(word link) {
    char *base = state.arena.bins.base;
    for (word before = 0; link; before = link, link = links_at(base, link)->next) {
        PASS_ON(check_node(&state.arena, link, before));
        char *block = linked(base, link);
        struct slab *slab = (struct slab *)block;
        REQUIRE(is_slab(block) && slab->first, "a listed block is no slab with spares");
        PASS_ON(check_slab(slab, block + GRANULE, slab->all, GRANULE));
    }
    return NULL;
}

static const char *check_pile(void) {
    size_t bytes = 0;
    for (struct cached *entry = state.pile; entry; entry = entry->next) {
        REQUIRE(is_block_in_use((char *)entry), "a block on the pile is free, or no block");
        size_t size = size_in_use((char *)entry);
        REQUIRE(size > 0 && size == ((struct sized *)entry)->size,
                "a block on the pile has the wrong size");
        bytes += size;
        REQUIRE(bytes <= arena_size(&state.arena), "a block is cached twice");
    }
    return NULL;
}

static const char *compact_check(void) {
    struct survey survey = {.tables = !state.tables};
    PASS_ON(check_arena(&state.arena, (struct walker){size_in_use, check_used_block, &survey}));
    REQUIRE(survey.map && survey.tables, "the map or the tables are not a block in use");
    if (state.tables) {
        PASS_ON(check_stacks(state.tables));
        PASS_ON(check_slabs(state.tables->slabs));
    }
    return check_pile();
}

#endif
