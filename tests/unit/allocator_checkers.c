/* Damages the heaps of the textbook allocators, to prove that their checkers notice. */
#include "allocators/parts/block.h"
#include "allocators/registry/registry.h"
#include "base/memory.h"
#include "base/rng.h"
#include "tests/bit_flips.h"
#include "tests/check.h"

enum { HEAP_LIMIT = 1 << 20, BLOCKS = 8, REQUEST = 120 };

static const char *const TAGGED[] = {
    "implicit:first", "implicit:next", "implicit:best", "explicit:lifo", "explicit:address",
    "explicit:best",  "segregated",    "tlsf",          "slab"};
enum { FIRST_LINKED = 3 };

static const struct allocator *subject;

static void start(const char *name) {
    CHECK((subject = builtin_named(name)) && mem_init_limit(HEAP_LIMIT) == 0 && subject->init());
}

static void expect_fault(const char *part) {
    const char *fault = subject->check();
    CHECKF(fault && strstr(fault, part), "%s: \"%s\", not \"%s\"", subject->name,
           fault ? fault : "sound", part);
}

/* ---- Boundary tags and lists ---- */

static struct block *blocks[BLOCKS]; /* neighbours of one size, of which 1 and 5 are free */

static void start_tagged(const char *name) {
    start(name);
    for (size_t i = 0; i < BLOCKS; i++)
        blocks[i] = block_of(subject->malloc(REQUEST));
    for (size_t i = 1; i < BLOCKS; i++)
        CHECK(blocks[i] == next_block(blocks[i - 1]));
    subject->free(payload_of(blocks[5]));
    subject->free(payload_of(blocks[1])); /* so it is first on its list, in any order */
    CHECK(!subject->check());
}

#define AFTER_DAMAGE(first, damage, fault)                                                         \
    for (size_t i = first; i < COUNT_OF(TAGGED); i++) {                                            \
        start_tagged(TAGGED[i]);                                                                   \
        damage;                                                                                    \
        expect_fault(fault);                                                                       \
    }

static void free_tags_of(struct block *block) {
    mark_free(block, size_of(block));
}

TEST(checkers_see_damaged_tags) {
    AFTER_DAMAGE(0, blocks[3]->header = IN_USE, "size is too small")
    AFTER_DAMAGE(0, blocks[3]->header += 4, "not a multiple of the alignment")
    AFTER_DAMAGE(0, blocks[3]->header += HEAP_LIMIT, "past the end of the heap")
    AFTER_DAMAGE(0, blocks[3]->header |= AFTER_FREE, "wrong about whether the block before")
    AFTER_DAMAGE(0, blocks[0]->header |= AFTER_FREE, "the first block")
    AFTER_DAMAGE(0, *footer_before(blocks[2]) += ALIGNMENT, "header and footer differ")
    AFTER_DAMAGE(0, free_tags_of(blocks[4]), "two free blocks touch")
    AFTER_DAMAGE(0, block_of((char *)mem_heap_hi() + 1)->header = 0, "epilogue")
}

static void list_a_block_in_use(void) {
    struct link *list = &blocks[1]->link;
    list_insert(&list, list, &blocks[3]->link);
}

TEST(checkers_see_damaged_lists) {
    struct link outside = {0};
    AFTER_DAMAGE(FIRST_LINKED, blocks[1]->link.next = &outside, "outside the heap")
    AFTER_DAMAGE(FIRST_LINKED, blocks[5]->link.prev = NULL, "does not point back")
    AFTER_DAMAGE(FIRST_LINKED, blocks[5]->link.next = &blocks[1]->link, "does not point back")
    AFTER_DAMAGE(FIRST_LINKED, blocks[1]->link.next = NULL, "just the free blocks")
    AFTER_DAMAGE(FIRST_LINKED, free_tags_of(blocks[3]), "just the free blocks")
    AFTER_DAMAGE(FIRST_LINKED, list_a_block_in_use(), "does not belong")
}

TEST(checkers_see_a_block_in_the_wrong_class) {
    for (size_t i = 0; i < 2; i++) {
        start_tagged(i ? "segregated" : "tlsf");
        mark_free(blocks[1], 2 * size_of(blocks[1]));
        expect_fault("does not belong");
    }
}

TEST(checker_sees_a_list_out_of_address_order) {
    start_tagged("explicit:address");
    subject->free(payload_of(blocks[3]));
    struct link *list = &blocks[1]->link;
    list_remove(&list, &blocks[3]->link);
    list_insert(&list, &blocks[5]->link, &blocks[3]->link);
    expect_fault("address order");
}

TEST(checker_sees_a_wrong_census_or_rover) {
    start_tagged("implicit:first");
    free_tags_of(blocks[3]);
    expect_fault("miscounted");

    start_tagged("implicit:first");
    mark_in_use(blocks[1], size_of(blocks[1]));
    free_tags_of(blocks[0]);
    expect_fault("below the bookmark");

    start_tagged("implicit:first");
    mark_in_use(blocks[0], 2 * size_of(blocks[0]));
    free_tags_of(blocks[3]);
    expect_fault("a bookmark is not at the start");

    start_tagged("implicit:next");
    mark_in_use(blocks[6], 2 * size_of(blocks[6]));
    expect_fault("the rover is not at the start");
}

/* ---- The buddy system's table ---- */

enum { ORDER = 6, BUDDY_FREE = 0x80 };

/* Fills the arena with four blocks, frees the second, and returns the table's entry for one. */
static uint8_t *start_buddy(size_t block) {
    start("buddy");
    char *arena = mem_heap_lo();
    for (size_t i = 0; i < 4; i++)
        CHECK(subject->malloc(1 << ORDER) == arena + (i << ORDER));
    subject->free(arena + (1 << ORDER));
    CHECK(!subject->check());
    return (uint8_t *)arena + (4 << ORDER) + (block << ORDER) / ALIGNMENT;
}

TEST(checker_sees_a_damaged_buddy_table) {
    static const struct {
        size_t block;
        uint8_t entry;
        const char *fault;
    } CASES[] = {
        {0, 0, "too small"},
        {2, ORDER + 2, "past the end"},
        {1, ORDER + 1, "multiple of its size"},
        {0, ORDER | BUDDY_FREE, "should have been joined"},
        {2, ORDER | BUDDY_FREE, "just the free blocks"},
        {1, ORDER, "does not belong"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        *start_buddy(CASES[i].block) = CASES[i].entry;
        expect_fault(CASES[i].fault);
    }
    start_buddy(0);
    mem_sbrk(ALIGNMENT);
    expect_fault("do not fill the heap");
}

/* ---- Slabs ---- */

struct slab_header {
    struct link link;
    uint64_t vacant;
    uint32_t slot_size, slot_count;
};

/* The first slab opens the heap, and the map is the block after it. */
static struct slab_header *start_slab(size_t slots_taken) {
    start("slab");
    for (size_t i = 0; i < slots_taken; i++)
        subject->malloc(64);
    CHECK(!subject->check());
    return (struct slab_header *)((char *)mem_heap_lo() + ALIGNMENT);
}

TEST(checker_sees_a_damaged_slab) {
    start_slab(1)->slot_size = 24;
    expect_fault("no proper size");
    start_slab(1)->slot_count++;
    expect_fault("no proper size or number");
    start_slab(1)->vacant |= bit(63);
    expect_fault("beyond its last slot");
    start_slab(1)->vacant = 0;
    expect_fault("does not belong");
    start_slab(start_slab(1)->slot_count)->vacant = 1;
    expect_fault("on no list");
    uint8_t *map = payload_of(next_block(block_of(start_slab(1))));
    map[5] = 1;
    expect_fault("where there is none");
}

/* ---- Any damage ---- */

static void churn(struct rng *rng) {
    void *payloads[40] = {0};
    for (int i = 0; i < 200; i++) {
        void **payload = &payloads[rng_below(rng, COUNT_OF(payloads))];
        subject->free(*payload);
        *payload = i % 3 ? subject->calloc(1, (size_t)rng_between(rng, 1, 150)) : NULL;
    }
}

static void check_after_each_bit_flip(const char *name) {
    struct rng rng = {1};
    start(name);
    churn(&rng);
    size_t faults = count_flips_noticed(subject, &rng);
    CHECKF(faults > 20 && !subject->check(), "%s saw %zu faults", name, faults);
}

TEST(checkers_neither_crash_nor_hang_on_a_flipped_bit) {
    for (size_t i = 0; i < COUNT_OF(TAGGED); i++)
        check_after_each_bit_flip(TAGGED[i]);
    check_after_each_bit_flip("buddy");
}
