/* What the two heap checkers share. Each function returns NULL, or the first fault that it finds.
 * They follow no link before they have seen that it stays in the heap, and they end on any data. */
#ifndef ALLOCATORS_TUNED_CHECK_H
#define ALLOCATORS_TUNED_CHECK_H

#include "allocators/tuned/arena.h"
#include "allocators/tuned/slab.h"
#include "base/rng.h"
#include "memlib.h"

#define REQUIRE(condition, fault)                                                                  \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return fault;                                                                          \
    } while (0)

#define PASS_ON(call)                                                                              \
    do {                                                                                           \
        const char *fault_ = (call);                                                               \
        REQUIRE(!fault_, fault_);                                                                  \
    } while (0)

/* A sum of hashes, which tells whether two walks met the same set of addresses. */
static inline void count_in(uint64_t *census, const void *place) {
    *census += mix64((uintptr_t)place);
}

static inline bool is_inside(const struct arena *arena, const void *place) {
    uintptr_t address = (uintptr_t)place;
    return address % GRANULE == 0 && address >= (uintptr_t)arena->bins.base + ARENA_SPARE &&
           address < (uintptr_t)arena->top;
}

/* Checks a node of a list, given the link to the one before. So a list cannot run in a circle. */
static inline const char *check_node(const struct arena *arena, word link, word before) {
    const struct links *node = links_at(arena->bins.base, link);
    REQUIRE(is_inside(arena, node) && link_to(arena->bins.base, node) == link,
            "a link leads outside the heap");
    REQUIRE(node->prev == before, "a node of a list does not point back");
    return NULL;
}

static inline const char *check_bin(const struct arena *arena, size_t bin, uint64_t *census) {
    const struct bins *bins = &arena->bins;
    word link = bin <= bins->last ? bins->heads[bin] : 0;
    REQUIRE((bins->filled[bin / 64] >> bin % 64 & 1) == (link != 0), "a bin's bit is wrong");
    for (word before = 0; link; before = link, link = links_at(bins->base, link)->next) {
        PASS_ON(check_node(arena, link, before));
        char *block = linked(bins->base, link);
        REQUIRE(bin_of(bins, free_size(block)) == bin, "a block is in the wrong bin");
        count_in(census, block);
    }
    return NULL;
}

static inline const char *check_bins(const struct arena *arena, uint64_t free_blocks) {
    uint64_t listed = 0;
    for (size_t bin = 0; bin < 64 * sizeof arena->bins.filled / sizeof(uint64_t); bin++)
        PASS_ON(check_bin(arena, bin, &listed));
    REQUIRE(listed == free_blocks, "the bins do not hold just the free blocks");
    return NULL;
}

/* How an allocator sees its blocks in use. `visit` may be NULL. */
struct walker {
    size_t (*size)(char *block);
    const char *(*visit)(void *context, char *block);
    void *context;
};

static inline const char *check_free_block(const struct arena *arena, char *block, size_t size) {
    REQUIRE(!is_after_free(&arena->edges, block), "two free blocks touch");
    REQUIRE(block + size != arena->top, "a free block touches the top");
    REQUIRE(free_size_before(block + size) == size, "a free block's two sizes differ");
    return NULL;
}

/* Walks every block, and then the bins. */
static inline const char *check_arena(const struct arena *arena, struct walker walker) {
    REQUIRE(arena->end == (char *)mem_heap_hi() + 1, "the arena does not end at the break");
    REQUIRE(arena->top <= arena->end, "the top is past the break");
    uint64_t free_blocks = 0;
    bool vacant = false;
    for (char *block = arena->bins.base + ARENA_SPARE; block != arena->top;) {
        REQUIRE(can_mark(&arena->edges, block), "a block starts beyond the map");
        REQUIRE(is_after_free(&arena->edges, block) == vacant,
                "a block is wrong about whether the one before is free");
        vacant = is_free(&arena->edges, block);
        size_t size = vacant ? free_size(block) : walker.size(block);
        REQUIRE(size >= MIN_BLOCK && size % GRANULE == 0, "a block has no proper size");
        REQUIRE(size <= (size_t)(arena->top - block), "a block reaches past the top");
        if (vacant) {
            PASS_ON(check_free_block(arena, block, size));
            count_in(&free_blocks, block);
        } else if (walker.visit) {
            PASS_ON(walker.visit(walker.context, block));
        }
        block += size;
    }
    return check_bins(arena, free_blocks);
}

/* Checks the stack of one class, whose entries have `size` bytes, and adds them to `bytes`. */
static inline const char *check_stack(const struct arena *arena, struct cached *entry, size_t class,
                                      size_t size, bool (*is_of)(char *entry, size_t class),
                                      size_t *bytes) {
    for (; entry; entry = entry->next) {
        REQUIRE(is_inside(arena, entry), "a cached block is outside the heap");
        REQUIRE(is_of((char *)entry, class), "a cached block is free, or of another class");
        *bytes += size;
        REQUIRE(*bytes <= arena_size(arena), "a block is cached twice");
    }
    return NULL;
}

/* Checks the counts and the spare slots of a slab whose slots have `room` bytes from `slots` on. */
static inline const char *check_slab(struct slab *slab, char *slots, size_t room,
                                     size_t slot_size) {
    REQUIRE(slab->all == room - room % slot_size, "a slab is wrong about its size");
    REQUIRE(slab->spare < slab->all, "an empty slab was kept");
    size_t spare = 0;
    for (struct cached *slot = slab_spares(slab); slot && spare <= slab->spare; slot = slot->next) {
        size_t offset = (uintptr_t)slot - (uintptr_t)slots;
        REQUIRE(offset < slab->all && offset % slot_size == 0, "a spare slot is not of its slab");
        spare += slot_size;
    }
    REQUIRE(spare == slab->spare, "a slab's spare slots are miscounted");
    return NULL;
}

#endif
