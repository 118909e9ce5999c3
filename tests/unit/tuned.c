/* fast and compact, from outside: heaps busy enough to need every mechanism, heaps that run out at
 * every stage, and blocks above 4 GiB. allocators.c has what they owe like any allocator. */
#include "allocators/registry/registry.h"
#include "base/memory.h"
#include "tests/checked_calls.h"

enum { SLOTS = 1500, KIB = 1024, MIB = 1024 * KIB };

static const char *const NAMES[] = {"fast", "compact"};
static struct slot slots[SLOTS];

static void start(const char *name, size_t limit, uint64_t seed) {
    CHECK((subject = builtin_named(name)) && mem_init_limit(limit) == 0);
    memset(mem_heap_lo(), seed % 2 ? 0xff : JUNK, (size_t)min_u64(limit, MIB));
    memset(slots, 0, sizeof slots);
    rng = (struct rng){seed};
    EXPECT(subject->init());
}

static void for_both(size_t limit, void (*test)(void)) {
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        start(NAMES[i], limit, 1);
        test();
        check_heap();
    }
}

/* ---- Random phases ---- */

/* A program has a few favourite sizes at a time. */
struct phase {
    size_t sizes[3];
    uint64_t free_percent;
    size_t refusals;
};

/* Most lie near a size at which one of the two changes its ways. */
static size_t random_size(void) {
    static const size_t EDGES[] = {16, 16, 16, 32, 64, 256, 512, 768, 896, 1024, 4096};
    if (rng_below(&rng, 200) == 0)
        return (size_t)rng_between(&rng, 30000, 36000);
    size_t edge = EDGES[rng_below(&rng, COUNT_OF(EDGES))];
    return (size_t)rng_between(&rng, edge > 40 ? edge - 40 : 1, edge + edge / 8);
}

static void random_call(struct phase *phase, struct slot *slot) {
    size_t choice = (size_t)rng_below(&rng, 16);
    size_t size = choice < 12 ? phase->sizes[choice % 3] : random_size();
    if (rng_below(&rng, 100) < phase->free_percent)
        release(slot);
    else if (choice == 15 || choice == 0)
        phase->refusals += !resize(slot, size);
    else if (choice == 1)
        phase->refusals += !resize(slot, slot->size + (size_t)rng_between(&rng, 1, 200));
    else
        phase->refusals += !allocate(slot, size);
}

/* Sweeps over the slots or hops among them. Returns how many calls were refused. */
static size_t random_phase(size_t calls) {
    struct phase phase = {
        {random_size() % 600 + 1, random_size() % 100 + 1, random_size() % 5000 + 1},
        rng_below(&rng, 4) * 30,
        0};
    size_t stride = (size_t)rng_below(&rng, 3);
    for (size_t i = 0; i < calls; i++) {
        random_call(&phase, &slots[stride ? i * stride % SLOTS : rng_below(&rng, SLOTS)]);
        if (i % 64 == 0)
            check_heap();
    }
    return phase.refusals;
}

static void release_all(void) {
    for (size_t i = 0; i < SLOTS; i++)
        release(&slots[i]);
    check_heap();
}

TEST(tuned_pair_serves_random_phases) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        start(NAMES[seed / 6], 64 * MIB, seed);
        for (int phase = 0; phase < 8; phase++)
            EXPECT(random_phase(SLOTS) == 0);
        release_all();
    }
}

/* Each limit is first met in the middle of something else: the tables, a map, a slab, a batch. */
TEST(tuned_pair_runs_out_of_memory_at_any_point) {
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        for (size_t limit = 256; limit < 100 * KIB; limit += limit / 24 + 8) {
            start(NAMES[i], limit, limit);
            size_t refusals = 0;
            for (int phase = 0; phase < 3 || (refusals == 0 && phase < 100); phase++)
                refusals += random_phase(SLOTS / 3);
            EXPECT(refusals > 0);
            release_all();
            EXPECT(limit < 4 * KIB || allocate(&slots[0], limit / 4));
        }
}

/* ---- Growing blocks ---- */

static void grow_in_turn(void) {
    enum { BLOCKS = 3, STEP = 48, LAST = MIB };
    void *blocks[BLOCKS] = {0};
    uint64_t copied = 0;
    for (size_t size = STEP; size <= LAST; size += STEP)
        for (size_t i = 0; i < BLOCKS; i++) {
            void *grown = subject->realloc(blocks[i], size);
            EXPECT(grown);
            copied += grown != blocks[i] ? size : 0;
            blocks[i] = grown;
        }
    EXPECT(copied < (uint64_t)64 * BLOCKS * LAST);
}

TEST(tuned_pair_seldom_copies_blocks_that_grow_in_turn) {
    for_both(64 * MIB, grow_in_turn);
}

static void grow_among_small_blocks(void) {
    for (size_t step = 0; step < 2000; step++) {
        EXPECT(resize(&slots[0], 3000 + 21 * step));
        EXPECT(allocate(&slots[1 + step % 2], 40));
    }
    EXPECT(mem_heapsize() < slots[0].size + slots[0].size / 8);
}

TEST(tuned_pair_leaves_little_behind_a_growing_block) {
    for_both(MIB, grow_among_small_blocks);
}

/* ---- Above 4 GiB ---- */

static char *take_giant(size_t size, char stamp) {
    char *giant = subject->malloc(size);
    EXPECT(giant && giant + size <= (char *)mem_heap_hi() + 1);
    giant[0] = giant[size - 1] = stamp;
    return giant;
}

/* Only the ends of the giants are touched, so this takes little real memory. */
static void use_giants(void) {
    const size_t size = (size_t)((uint64_t)5 << 30);
    char *low = take_giant(size, 'a');
    EXPECT(random_phase(SLOTS) == 0);
    char *high = take_giant(size, 'b');
    EXPECT(high >= low + size && low[0] == 'a' && low[size - 1] == 'a');
    EXPECT(subject->realloc(high, size + size / 2) == high && high[size - 1] == 'b');
    check_heap();

    size_t heap = mem_heapsize();
    subject->free(low);
    take_giant(size - MIB, 'c');
    EXPECT((high = subject->realloc(high, 100)) && high[0] == 'b');
    EXPECT(random_phase(SLOTS) == 0 && mem_heapsize() == heap);
    release_all();
}

TEST(tuned_pair_handles_blocks_above_4_gib) {
    const size_t limit = (size_t)((uint64_t)16 << 30);
    if (limit == 0 || mem_init_limit(limit) != 0)
        test_skip("no room for a heap of 16 GiB");
    for_both(limit, use_giants);
}

TEST(tuned_compact_refuses_to_outgrow_its_links) {
    const size_t reach = (size_t)((uint64_t)64 << 30);
    if (reach == 0 || mem_init_limit(2 * reach) != 0)
        test_skip("no room for a heap of 128 GiB");
    start("compact", 2 * reach, 1);
    EXPECT(!subject->malloc(reach));
    take_giant(reach - MIB, 'a');
    check_heap();
}
