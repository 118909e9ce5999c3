/* Two-level segregated fit, after Masmano, Ripoll, Crespo and Real. malloc and free have no loops,
 * so each takes constant time.
 *
 * The free lists form a table. A row is a power of two, and its columns cut that range in 16:
 *
 *   row 0      0    16    32  ...   240
 *   row 1    256   272   288  ...   496
 *   row 2    512   544   576  ...   992      and so on; the last list takes all that is larger
 *
 * One bitmap says which rows hold anything, and one for each row which of its lists do. Every
 * block in a later list than a request's own fits it, so two bit scans find one with no search.
 * The price is that a closer fit may be passed over, by at most a sixteenth of the size. The heap
 * grows by just what is missing.
 *
 * The block layout is in parts/block.h, and splitting and merging are in parts/heap.h. */
#include "allocators/allocator.h"
#include "allocators/parts/heap.h"

enum { ROWS = 31, COLUMNS = 16, LISTS = ROWS * COLUMNS, ROW_1 = COLUMNS * ALIGNMENT };

static struct tlsf_heap {
    uint32_t rows;             /* bit r is set when columns[r] is not 0 */
    uint16_t columns[ROWS];    /* bit c of columns[r] is set when that list is not empty */
    struct link *lists[LISTS]; /* row after row */
} heap;

/* ---- The table ---- */

static size_t list_for(size_t size) {
    if (size < ROW_1)
        return size / ALIGNMENT;
    size_t doublings = floor_log2(size / ROW_1);
    size_t column = (size >> doublings) / ALIGNMENT - COLUMNS;
    size_t index = (doublings + 1) * COLUMNS + column;
    return index < LISTS ? index : LISTS - 1;
}

static void track(struct block *block) {
    size_t index = list_for(size_of(block)), row = index / COLUMNS;
    list_push(&heap.lists[index], &block->link);
    heap.columns[row] |= (uint16_t)bit(index % COLUMNS);
    heap.rows |= (uint32_t)bit(row);
}

static void untrack(struct block *block) {
    size_t index = list_for(size_of(block)), row = index / COLUMNS;
    list_remove(&heap.lists[index], &block->link);
    if (heap.lists[index])
        return;
    heap.columns[row] &= (uint16_t)~bit(index % COLUMNS);
    if (!heap.columns[row])
        heap.rows &= (uint32_t)~bit(row);
}

/* ---- The search ---- */

/* The front of the first list after this one that is not empty, or NULL. */
static struct block *first_after(size_t index) {
    size_t row = index / COLUMNS;
    uint64_t columns = bits_above(heap.columns[row], index % COLUMNS);
    if (!columns) {
        uint64_t rows = bits_above(heap.rows, row);
        if (!rows)
            return NULL;
        row = lowest_bit(rows);
        columns = heap.columns[row];
    }
    return block_of(heap.lists[row * COLUMNS + lowest_bit(columns)]);
}

/* One look at the request's own list lets a size that was just freed be used again. */
static struct block *find_fit(size_t size) {
    size_t index = list_for(size);
    struct link *own = heap.lists[index];
    return own && size_of(block_of(own)) >= size ? block_of(own) : first_after(index);
}

/* ---- The interface ---- */

static bool init(void) {
    heap = (struct tlsf_heap){0};
    return start_heap();
}

static void *allocate(size_t request) {
    if (!is_possible(request))
        return NULL;
    size_t size = block_size_for(request);
    struct block *block = find_fit(size);
    if (!block)
        block = grow_heap(size);
    return block ? take_front(block, size) : NULL;
}

static void *reallocate(void *payload, size_t request) {
    struct realloc_steps steps = {allocate, free_and_merge, resize_in_place, payload_capacity};
    return realloc_with(steps, payload, request);
}

static void *allocate_zeroed(size_t count, size_t size) {
    return calloc_with(allocate, count, size);
}

/* ---- The heap checker ---- */

static bool belongs(struct link *link, size_t index) {
    return is_link_of_free_block(link) && list_for(size_of(block_of(link))) == index;
}

static bool bitmaps_agree(size_t index) {
    size_t row = index / COLUMNS;
    return !heap.lists[index] == !(heap.columns[row] & bit(index % COLUMNS)) &&
           !heap.columns[row] == !(heap.rows & bit(row));
}

static const char *check(void) {
    struct tally free_blocks = {0};
    const char *fault = check_blocks(&free_blocks);
    for (size_t i = 0; i < LISTS && !fault; i++)
        fault = bitmaps_agree(i) ? check_list(heap.lists[i], i, belongs, &free_blocks)
                                 : "a bitmap is wrong about which lists are empty";
    if (fault)
        return fault;
    return tally_is_clear(free_blocks) ? NULL : "the lists do not hold just the free blocks";
}

const struct allocator tlsf_allocators[] = {
    {"tlsf", "two-level segregated fit, in constant time", init, allocate, free_and_merge,
     reallocate, allocate_zeroed, check},
    {0},
};
