/* compact, from inside: its marks, and damage to each invariant, to prove the checker. */
#include "allocators/allocator.h"

#define compact_allocators private_compact_allocators
#define tuned_subject compact_allocators
#include "allocators/compact.c" /* NOLINT(bugprone-suspicious-include) */

#include "tests/tuned_damage.h"

static char *headed;

/* Leaves tables, a slab with spare slots, a block with a head, and the row of blocks. */
static void start(void) {
    start_empty();
    for (size_t i = 0; i < YOUNG_BLOCKS + 3; i++)
        compact_malloc(GRANULE);
    headed = compact_malloc(MAX_PLAIN + 1);
    drain(EVERYTHING);
    widen_map(&state.arena);
    lay_out_blocks(208);
}

static struct slab *the_slab(void) {
    return linked(state.arena.bins.base, state.tables->slabs);
}

static void flip_mark(const char *place) {
    size_t granule = granule_of(&state.arena.edges, place);
    state.arena.edges.rows[granule / 64] ^= bit(granule % 64);
}

/* At each offset in a row, over each kind of garbage, a block reads back and spares the rest. */
TEST(tuned_marks_give_back_each_size) {
    static char heap[8 * MAX_PLAIN];
    uint64_t rows[sizeof heap / ROW_BYTES];
    struct edges edges = {heap, rows, sizeof rows / sizeof *rows};
    for (size_t first = 1; first <= 128; first++)
        for (size_t size = MIN_USED; size <= 2 * (size_t)MAX_PLAIN; size += GRANULE) {
            bool garbage = first > 64;
            char *block = heap + first * GRANULE;
            memset(rows, garbage ? 0xff : 0, sizeof rows);
            mark_used(&edges, block, size);
            CHECK_EQ(smaller(plain_size(&edges, block), MAX_PLAIN + 1),
                     smaller(size, MAX_PLAIN + 1));
            CHECK(!is_free(&edges, block) && !is_after_free(&edges, block + size));
            CHECK(is_after_free(&edges, block) == garbage &&
                  is_free(&edges, block + size) == garbage);
        }
}

TEST(tuned_compact_checker_sees_a_damaged_arena) {
    damage_the_arena();
    damage_the_bins();
}

TEST(tuned_compact_checker_sees_damaged_marks) {
    AFTER_DAMAGE(flip_mark(blocks[2]), "has no mark");
    AFTER_DAMAGE(flip_mark(blocks[2] - GRANULE), "whether the one before is free");
    AFTER_DAMAGE(flip_mark(blocks[4] - GRANULE), "no proper size");
    AFTER_DAMAGE(flip_mark(blocks[3] + GRANULE), "no proper size");
    AFTER_DAMAGE(((struct sized *)(headed - GRANULE))->size = MAX_PLAIN, "no proper size");
    AFTER_DAMAGE(((struct sized *)(headed - GRANULE))->size += HEAP_LIMIT, "past the top");
    AFTER_DAMAGE(state.arena.edges.row_count = 2, "beyond the map");
    AFTER_DAMAGE(state.tables = (struct tables *)blocks[0], "the tables are not");
}

TEST(tuned_compact_checker_sees_damaged_slabs) {
    damage_a_slab(the_slab);
    AFTER_DAMAGE(the_slab()->all += GRANULE, "no slab with spares");
    AFTER_DAMAGE(the_slab()->first = 0, "no slab with spares");
}

static struct sized *pile_a_block(void) {
    compact_free(headed);
    return (struct sized *)state.pile;
}

TEST(tuned_compact_checker_sees_a_damaged_cache) {
    damage_the_cache();
    AFTER_DAMAGE(state.tables->pushed++, "cache is miscounted");
    AFTER_DAMAGE((pile_a_block(), pile_a_block()), "cached twice");
    AFTER_DAMAGE(pile_a_block()->link.next = (struct cached *)blocks[1], "pile is free");
    AFTER_DAMAGE(pile_a_block()->link.next = (struct cached *)blocks[3], "wrong size");
}

TEST(tuned_compact_checker_ends_on_any_flipped_bit) {
    flip_a_bit_of_each_byte();
}

static size_t cached_bytes(void) {
    return backlog(state.tables);
}

TEST(tuned_compact_merges_a_bounded_backlog) {
    merge_a_long_backlog(cached_bytes, 16);
    merge_a_long_backlog(cached_bytes, 64);
}
