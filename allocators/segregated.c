/* Segregated fits: one list of free blocks for each size class, and no footer on a block in use.
 *
 *   Search      the tightest of the first few blocks in the request's own class; failing that, in
 *               the next class that has any, which a bitmap finds at once.
 *   Placement   requests smaller than the recent run of them are cut from the front of a free
 *               block and the others from its back. Blocks of a size tend to die together, and
 *               then they leave one large hole and not a comb of small ones.
 *   Growth      a little ahead of need, so that there are two ends to cut from.
 *
 * The classes are in parts/classes.h, the block layout in parts/block.h, and splitting and merging
 * in parts/heap.h. */
#include "allocators/allocator.h"
#include "allocators/parts/bins.h"
#include "allocators/parts/classes.h"
#include "allocators/parts/heap.h"

enum {
    PROBES = 8,        /* how many blocks of a list are weighed */
    MEMORY = 8,        /* about how many requests make up the recent run */
    GROWTH_SHARE = 32, /* the heap grows by this fraction of itself, */
    MAX_GROWTH = 8192, /* up to this many bytes, unless the request needs more */
};

_Static_assert((int)CLASSES == (int)BINS, "each class has a bin");

static struct segregated_heap {
    struct bins bins;
    size_t recent; /* MEMORY times a moving mean of the classes asked for */
} heap;

static void track(struct block *block) {
    bins_push(&heap.bins, class_of(size_of(block)), &block->link);
}

static void untrack(struct block *block) {
    bins_remove(&heap.bins, class_of(size_of(block)), &block->link);
}

/* ---- Search, placement and growth ---- */

/* The last class has no upper bound, so all of it is weighed. Its blocks are too large to be many.
 */
static struct block *tightest_in_class(size_t c, size_t size) {
    struct link *link = heap.bins.lists[c];
    if (c < EXACT_CLASSES)
        return link ? block_of(link) : NULL;
    struct block *best = NULL;
    for (size_t left = c < CLASSES - 1 ? PROBES : SIZE_MAX; link && left > 0; left--) {
        struct block *block = block_of(link);
        if (size_of(block) == size)
            return block;
        if (size_of(block) > size && (!best || size_of(block) < size_of(best)))
            best = block;
        link = link->next;
    }
    return best;
}

static struct block *find_fit(size_t c, size_t size) {
    struct block *block = tightest_in_class(c, size);
    uint64_t larger = bits_above(heap.bins.occupied, c);
    return block || !larger ? block : tightest_in_class(lowest_bit(larger), size);
}

static bool is_larger_than_usual(size_t c) {
    heap.recent = heap.recent - heap.recent / MEMORY + c;
    return c > heap.recent / MEMORY;
}

static struct block *grow(size_t size) {
    size_t ahead = round_up(mem_heapsize() / GROWTH_SHARE, ALIGNMENT);
    if (ahead > MAX_GROWTH)
        ahead = MAX_GROWTH;
    struct block *block = size < ahead / 4 ? grow_heap(ahead) : NULL;
    return block ? block : grow_heap(size);
}

/* ---- The interface ---- */

static bool init(void) {
    heap = (struct segregated_heap){0};
    return start_heap();
}

static void *allocate(size_t request) {
    if (!is_possible(request))
        return NULL;
    size_t size = block_size_for(request), c = class_of(size);
    struct block *block = find_fit(c, size);
    if (!block && !(block = grow(size)))
        return NULL;
    return is_larger_than_usual(c) ? take_back(block, size) : take_front(block, size);
}

static void *reallocate(void *payload, size_t request) {
    struct realloc_steps steps = {allocate, free_and_merge, resize_in_place, payload_capacity};
    return realloc_with(steps, payload, request);
}

static void *allocate_zeroed(size_t count, size_t size) {
    return calloc_with(allocate, count, size);
}

/* ---- The heap checker ---- */

static bool belongs(struct link *link, size_t c) {
    return is_link_of_free_block(link) && class_of(size_of(block_of(link))) == c;
}

static const char *check(void) {
    struct tally free_blocks = {0};
    const char *fault = check_blocks(&free_blocks);
    return fault ? fault : check_bins(&heap.bins, belongs, free_blocks);
}

const struct allocator segregated_allocators[] = {
    {"segregated", "a free list for each size class, no footers in use", init, allocate,
     free_and_merge, reallocate, allocate_zeroed, check},
    {0},
};
