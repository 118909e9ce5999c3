/* fast, from inside: its size classes, and damage to each invariant, to prove the checker. */
#include "allocators/allocator.h"

#define fast_allocators private_fast_allocators
#define tuned_subject fast_allocators
#include "allocators/fast.c" /* NOLINT(bugprone-suspicious-include) */

#include "tests/tuned_damage.h"

enum { SLOT = 48, SLOT_CLASS = SLOT / GRANULE };

static char *slot, *labelled;

/* Leaves a slab with spare slots, a labelled block, and the row of blocks. */
static void start(void) {
    start_empty();
    for (size_t i = 0; i < COLD_BLOCKS + 10; i++)
        slot = fast_malloc(SLOT);
    labelled = fast_malloc(300);
    end_run();
    drain(EVERYTHING);
    lay_out_blocks(208);
}

static struct slab *the_slab(void) {
    return slab_of(&state.map, slot);
}

static struct page *the_page(void) {
    return &state.map.pages[page_of(&state.map, slot)];
}

TEST(tuned_classes_are_the_least_that_hold_a_request) {
    for (size_t request = 1; request <= MAX_CLASS_SIZE; request++) {
        size_t class = class_holding(request);
        CHECK(class_size(class - 1) < request && request <= class_size(class));
        CHECK(class_size(class) - request < larger(GRANULE, request / STEPS + 1));
    }
    CHECK_EQ(class_holding(MAX_CLASS_SIZE), CLASSES);
}

TEST(tuned_fast_checker_sees_a_damaged_arena) {
    damage_the_arena();
    damage_the_bins();
}

TEST(tuned_fast_checker_sees_damaged_tags) {
    AFTER_DAMAGE(*tag_of(blocks[3]) = 0, "no proper size");
    AFTER_DAMAGE(*tag_of(blocks[3]) += 8, "no proper size");
    AFTER_DAMAGE(*tag_of(blocks[3]) += HEAP_LIMIT, "past the top");
    AFTER_DAMAGE(*tag_of(blocks[3]) ^= AFTER_FREE, "whether the one before is free");
    AFTER_DAMAGE(*tag_of(blocks[2]) ^= AFTER_FREE, "whether the one before is free");
    AFTER_DAMAGE(add_label(blocks[3], 1), "label");
    AFTER_DAMAGE(add_label(labelled, 128), "label");
    AFTER_DAMAGE(state.run = blocks[1], "the run");
    AFTER_DAMAGE(state.run = labelled, "the run");
}

static void move_slab_to_next_class(void) {
    state.slots[SLOT_CLASS + 1].slabs = state.slots[SLOT_CLASS].slabs;
}

TEST(tuned_fast_checker_sees_damaged_slabs) {
    damage_a_slab(the_slab);
    AFTER_DAMAGE(the_slab()->all -= SLOT, "wrong about its size");
    AFTER_DAMAGE(the_page()->to_follow++, "wrong about a slab");
    AFTER_DAMAGE(the_page()->class ++, "slab");
    AFTER_DAMAGE(state.map.pages[0].class = 1, "where there is none");
    AFTER_DAMAGE(state.map.pages[state.map.count - 1].class = 1, "where there is none");
    AFTER_DAMAGE(state.map.count += PAGE, "the page map is not");
    AFTER_DAMAGE(state.slots[SLOT_CLASS].slabs = 0, "just the slabs with spares");
    AFTER_DAMAGE(move_slab_to_next_class(), "wrong list");
}

TEST(tuned_fast_checker_sees_a_damaged_cache) {
    damage_the_cache();
    AFTER_DAMAGE(fast_free(slot + GRANULE), "of another class");
    AFTER_DAMAGE(state.pushed += GRANULE, "cache is miscounted");
}

TEST(tuned_fast_checker_ends_on_any_flipped_bit) {
    flip_a_bit_of_each_byte();
}

TEST(tuned_fast_merges_a_bounded_backlog) {
    merge_a_long_backlog(backlog, 16);
    merge_a_long_backlog(backlog, 64);
}
