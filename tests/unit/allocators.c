/* What every built-in allocator owes its caller, whatever its design. */
#include <stdlib.h>

#include "allocators/registry/registry.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/rng.h"
#include "memlib.h"
#include "tests/checked_calls.h"

enum { SLOTS = 256, ROOMY = 4 << 20, CRAMPED = 192 << 10 };

static struct slot slots[SLOTS];

static void release_all(void) {
    for (size_t i = 0; i < SLOTS; i++)
        release(&slots[i]);
    check_heap();
}

static void restart(uint64_t seed) {
    memset(slots, 0, sizeof slots);
    rng = (struct rng){seed};
    mem_reset_brk();
    EXPECT(subject->init());
    check_heap();
}

/* Each allocator starts on a heap full of junk. */
static void for_each_allocator(size_t heap_limit, void (*test)(void)) {
    CHECK(builtin_at(0) && mem_init_limit(heap_limit) == 0);
    for (size_t i = 0; (subject = builtin_at(i)); i++) {
        memset(mem_heap_lo(), JUNK, heap_limit);
        restart(1);
        test();
        release_all();
    }
    mem_deinit();
}

/* ---- Random calls ---- */

/* Half are small and half are up to 2^most_bits, with many on or beside a power of two. */
static size_t random_size(unsigned most_bits) {
    uint64_t top = (uint64_t)2 << rng_below(&rng, rng_below(&rng, 2) ? 7 : most_bits);
    return (size_t)(rng_below(&rng, 4) ? rng_between(&rng, 1, top)
                                       : rng_between(&rng, top - 1, top + 1));
}

/* Returns whether it was served. */
static bool random_call(unsigned most_bits) {
    struct slot *slot = &slots[rng_below(&rng, SLOTS)];
    size_t size = random_size(most_bits);
    uint64_t choice = rng_below(&rng, 10);
    if (choice < 2) {
        release(slot);
        return true;
    }
    if (choice < 5)
        return resize(slot, choice == 2 ? size : slot->size + size % 100 + 1);
    if (choice == 5 && subject->calloc)
        return allocate_zeroed(slot, 3, size / 3 + 1);
    return allocate(slot, size);
}

static void random_calls(void) {
    for (unsigned seed = 1; seed <= 3; seed++) {
        restart(seed);
        for (int i = 0; i < 2000; i++) {
            EXPECT(random_call(3 + 4 * seed));
            check_heap();
        }
        release_all();
    }
}

TEST(every_allocator_serves_random_calls) {
    for_each_allocator(ROOMY, random_calls);
}

static void run_out_of_memory(void) {
    int refused = 0;
    for (int i = 0; i < 2000; i++) {
        refused += !random_call(16);
        check_heap();
    }
    EXPECT(refused > 0);
    release_all();
    EXPECT(allocate(&slots[0], CRAMPED / 4));
}

TEST(every_allocator_survives_running_out_of_memory) {
    for_each_allocator(CRAMPED, run_out_of_memory);
}

static void fill_with_small_blocks(void) {
    void **latest = NULL;
    size_t count = 0;
    for (void **block; (block = subject->malloc(24)); latest = block, count++)
        *block = latest;
    EXPECT(count > CRAMPED / 64);
    check_heap();
    for (void **earlier; latest; latest = earlier) {
        earlier = *latest;
        subject->free(latest);
    }
    EXPECT(allocate(&slots[0], CRAMPED / 4));
}

TEST(every_allocator_reuses_small_blocks_for_a_large_one) {
    for_each_allocator(CRAMPED, fill_with_small_blocks);
}

static uint64_t hash_of_a_run(void) {
    restart(7);
    uint64_t hash = 0;
    for (int i = 0; i < 1000; i++)
        EXPECT(random_call(12));
    for (size_t i = 0; i < SLOTS; i++)
        hash = mix64(hash + (uintptr_t)slots[i].payload);
    return hash + mem_heapsize();
}

static void start_again(void) {
    uint64_t first = hash_of_a_run();
    EXPECT(hash_of_a_run() == first);
}

TEST(every_allocator_forgets_all_at_a_second_init) {
    for_each_allocator(ROOMY, start_again);
}

/* ---- Edges ---- */

TEST(every_allocator_refuses_cleanly_on_a_tiny_heap) {
    for (size_t i = 0; (subject = builtin_at(i)); i++)
        for (size_t limit = 0; limit < 3000; limit += limit / 2 + 8) {
            CHECK(mem_init_limit(limit) == 0);
            memset(slots, 0, sizeof slots);
            if (!subject->init())
                continue;
            EXPECT(!allocate(&slots[0], limit + 1));
            for (int call = 0; call < 100; call++)
                random_call(8);
            release_all();
        }
    mem_deinit();
}

static void ask_for_nothing(void) {
    void *empty[] = {subject->malloc(0), subject->malloc(0), subject->realloc(NULL, 0),
                     subject->calloc ? subject->calloc(0, 8) : NULL,
                     subject->calloc ? subject->calloc(8, 0) : NULL};
    EXPECT(allocate(&slots[0], 1));
    for (size_t i = 0; i < COUNT_OF(empty); i++) {
        for (size_t j = 0; j < i; j++)
            EXPECT(!empty[i] || empty[i] != empty[j]);
        EXPECT(empty[i] != slots[0].payload);
        subject->free(empty[i]);
    }
    for (int i = 0; i < 1000; i++) { /* the heap has no room for a leak */
        void *payload = subject->realloc(NULL, 1000);
        EXPECT(payload);
        subject->free(subject->realloc(payload, 0));
    }
}

TEST(every_allocator_takes_a_size_of_zero) {
    for_each_allocator(CRAMPED, ask_for_nothing);
}

static void ask_for_too_much(void) {
    EXPECT(allocate(&slots[0], 16) && allocate(&slots[1], 5000));
    for (size_t top = SIZE_MAX; top > ROOMY; top /= 2)
        for (size_t less = 0; less < 5000; less += less / 2 + 1) {
            EXPECT(!subject->malloc(top - less));
            EXPECT(!subject->realloc(slots[less % 3].payload, top - less));
            EXPECT(!subject->calloc || !subject->calloc(1, top - less));
        }
    for (size_t factor = 2; subject->calloc && factor; factor *= 2)
        EXPECT(!subject->calloc(factor, SIZE_MAX / factor + 2)); /* it wraps round to `factor` */
    EXPECT(allocate(&slots[2], 100));
}

TEST(every_allocator_refuses_huge_sizes_and_carries_on) {
    for_each_allocator(ROOMY, ask_for_too_much);
}

/* Bits of `freed` say which of the block's two neighbours have been freed. */
static void resize_between_neighbours(size_t from, size_t to, unsigned freed) {
    restart(from + to);
    for (size_t i = 0; i < (freed & 4 ? 3 : 4); i++) /* without the fourth, they end the heap */
        EXPECT(allocate(&slots[i], from));
    if (freed & 1)
        release(&slots[0]);
    if (freed & 2)
        release(&slots[2]);
    EXPECT(resize(&slots[1], to));
    check_heap();
    EXPECT(allocate(&slots[4], from));
    release_all();
}

static void resize_every_way(void) {
    static const size_t SIZES[] = {1, 16, 24, 25, 64, 65, 1000, 1016, 2040, 3000};
    for (size_t from = 0; from < COUNT_OF(SIZES); from++)
        for (size_t to = 0; to < COUNT_OF(SIZES); to++)
            for (unsigned freed = 0; freed < 8; freed++)
                resize_between_neighbours(SIZES[from], SIZES[to], freed);
}

TEST(every_allocator_resizes_between_any_neighbours) {
    for_each_allocator(ROOMY, resize_every_way);
}

TEST(allocators_are_found_by_name_or_family) {
    for (size_t i = 0; (subject = builtin_at(i)); i++)
        EXPECT(builtin_named(subject->name) == subject);
    CHECK_TEXT(builtin_named("Explicit")->name, "explicit:lifo");
    CHECK(!builtin_named("expl") && !builtin_named("explicit:worst") && !builtin_named(""));
}
