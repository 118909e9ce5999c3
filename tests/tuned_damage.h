/* Damage that both tuned allocators must notice. A test file includes its allocator's source, to
 * reach the state, and then this. It defines `start` to set up a heap. */
#ifndef TESTS_TUNED_DAMAGE_H
#define TESTS_TUNED_DAMAGE_H

#include "tests/bit_flips.h"
#include "tests/check.h"

enum { HEAP_LIMIT = 16 << 20, BLOCKS = 8 };

/* Neighbours of one size, of which 1 and 5 are free, and 1 is first in their bin. */
static char *blocks[BLOCKS];
static size_t blocks_size;

static const struct allocator *const subject = tuned_subject;

static void start(void);

static void start_empty(void) {
    CHECK(mem_init_limit(HEAP_LIMIT) == 0 && subject->init());
    memset(state.arena.end, 0, 1 << 17);
}

static void lay_out_blocks(size_t size) {
    blocks_size = size;
    CHECK(prepare_top() && heap_grow(&state.arena, BLOCKS * size));
    for (size_t i = 0; i < BLOCKS; i++)
        blocks[i] = arena_take_top(&state.arena, size);
    heap_give(&state.arena, blocks[5], size);
    heap_give(&state.arena, blocks[1], size);
}

#define AFTER_DAMAGE(damage, part)                                                                 \
    do {                                                                                           \
        start();                                                                                   \
        CHECKF(!subject->check(), "%s", subject->check());                                         \
        damage;                                                                                    \
        const char *fault = subject->check();                                                      \
        CHECK_CONTAINS(fault ? fault : "sound", part);                                             \
    } while (0)

static void damage_the_arena(void) {
    struct arena *arena = &state.arena;
    AFTER_DAMAGE(mem_sbrk(GRANULE), "does not end at the break");
    AFTER_DAMAGE(arena->top = arena->end + GRANULE, "past the break");
    AFTER_DAMAGE(arena->top -= GRANULE, "past the top");
    AFTER_DAMAGE(arena->top = blocks[6], "touches the top");
    AFTER_DAMAGE(arena_file(arena, blocks[4], blocks_size), "two free blocks touch");
    AFTER_DAMAGE(memset(blocks[2] - GRANULE, 7, GRANULE - TAG), "two sizes differ");
}

static struct links *links_of(size_t block) {
    return (struct links *)blocks[block];
}

static void damage_the_bins(void) {
    struct bins *bins = &state.arena.bins;
    AFTER_DAMAGE(links_of(1)->next = HEAP_LIMIT, "outside the heap");
    AFTER_DAMAGE(links_of(5)->prev = 0, "does not point back");
    AFTER_DAMAGE(links_of(5)->next = link_to(bins->base, blocks[1]), "does not point back");
    AFTER_DAMAGE(bins->filled[1] ^= bit(63), "bit is wrong");
    AFTER_DAMAGE(bins->filled[0] = 0, "bit is wrong");
    AFTER_DAMAGE(bins_remove(bins, blocks[5], blocks_size), "just the free blocks");
    AFTER_DAMAGE((bins_remove(bins, blocks[5], blocks_size), bins_insert(bins, blocks[5], 1 << 20)),
                 "wrong bin");
}

/* `slab` must give a slab that has spare slots. */
static void damage_a_slab(struct slab *(*slab)(void)) {
    AFTER_DAMAGE(slab()->spare = slab()->all, "empty slab");
    AFTER_DAMAGE(slab()->spare++, "spare slots are miscounted");
    AFTER_DAMAGE(slab_spares(slab())->next = slab_spares(slab()), "spare slots are miscounted");
    AFTER_DAMAGE(slab_spares(slab())->next = (struct cached *)blocks[0], "not of its slab");
    AFTER_DAMAGE(slab()->links.next = HEAP_LIMIT, "outside the heap");
}

static void free_twice(size_t request) {
    void *payload = subject->malloc(request);
    subject->malloc(request);
    subject->free(payload);
    subject->free(payload);
}

static void write_after_free(size_t request, void *value) {
    void **payload = subject->malloc(request);
    subject->malloc(request);
    subject->free(payload);
    *payload = value;
}

static void damage_the_cache(void) {
    AFTER_DAMAGE(free_twice(16), "cached twice");
    AFTER_DAMAGE(free_twice(400), "cached twice");
    AFTER_DAMAGE(write_after_free(400, blocks), "outside the heap");
    AFTER_DAMAGE(write_after_free(400, blocks[1]), "is free, or of another class");
    AFTER_DAMAGE(write_after_free(16, blocks[3]), "is free, or of another class");
}

/* The checker must end, whatever it finds. */
static void flip_a_bit_of_each_byte(void) {
    start();
    struct rng rng = {1};
    size_t faults = count_flips_noticed(subject, &rng);
    CHECKF(faults > 100 && !subject->check(), "%zu faults", faults);
}

/* Frees three times what one call may merge, and asks for a block that would need it all. */
static void merge_a_long_backlog(size_t (*cached_bytes)(void), size_t request) {
    enum { COUNT = 3 * DRAIN_LIMIT };
    static void *payloads[COUNT];
    start_empty();
    for (size_t i = 0; i < COUNT; i++)
        CHECK((payloads[i] = subject->malloc(request)));
    for (size_t i = 0; i < COUNT; i++)
        subject->free(payloads[i]);
    size_t before = cached_bytes();
    CHECK(subject->malloc(COUNT * request * 9 / 10));
    CHECK(cached_bytes() < before && before - cached_bytes() <= DRAIN_LIMIT * request);
    CHECK(!subject->check());
}

#endif
