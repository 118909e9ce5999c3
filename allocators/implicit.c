/* The implicit list: free blocks hold no links, so malloc finds one by stepping from header to
 * header, over the blocks in use as well. A search is O(all blocks).
 *
 *   first   the lowest free block that fits
 *   next    the first that fits from where the last search stopped, wrapping round
 *   best    the smallest that fits, and the lowest of those
 *
 * The heap grows by just what is missing. A census of the free blocks by size class spares the
 * steps that cannot find anything. It never changes which block is chosen.
 *
 * The block layout is in parts/block.h, and splitting and merging are in parts/heap.h. */
#include "allocators/allocator.h"
#include "allocators/parts/classes.h"
#include "allocators/parts/heap.h"

static struct implicit_heap {
    struct block *(*find_fit)(size_t size);
    struct block *rover;           /* where next fit last stopped */
    uint64_t present;              /* the classes that have a free block */
    size_t count[CLASSES];         /* how many each has */
    struct block *lowest[CLASSES]; /* a bookmark for each of those: it has none below this block */
} heap;

/* ---- The census ---- */

/* A block that has swallowed its neighbours takes over their bookmarks. */
static void gather_bookmarks(struct block *block) {
    struct block *end = next_block(block);
    if (heap.rover > block && heap.rover < end)
        heap.rover = block;
    for (uint64_t left = heap.present; left; left &= left - 1) {
        struct block **lowest = &heap.lowest[lowest_bit(left)];
        if (*lowest > block && *lowest < end)
            *lowest = block;
    }
}

static void track(struct block *block) {
    size_t c = class_of(size_of(block));
    gather_bookmarks(block);
    if (heap.count[c]++ == 0 || block < heap.lowest[c])
        heap.lowest[c] = block;
    heap.present |= bit(c);
}

static void untrack(struct block *block) {
    size_t c = class_of(size_of(block));
    if (--heap.count[c] == 0)
        heap.present &= ~bit(c);
}

/* The lowest bookmark of a set of classes; the epilogue if the set is empty. */
static struct block *lowest_of(uint64_t classes) {
    struct block *lowest = epilogue();
    for (; classes; classes &= classes - 1)
        if (heap.lowest[lowest_bit(classes)] < lowest)
            lowest = heap.lowest[lowest_bit(classes)];
    return lowest;
}

/* Records that these classes have nothing below `block`. */
static void raise_bookmarks(uint64_t classes, struct block *block) {
    for (; classes; classes &= classes - 1)
        if (heap.lowest[lowest_bit(classes)] < block)
            heap.lowest[lowest_bit(classes)] = block;
}

/* ---- The three searches ---- */

/* The first free block of at least `size` bytes from `block` on, or else the epilogue. */
static struct block *walk(struct block *block, size_t size) {
    while (!is_epilogue(block) && !(is_free(block) && size_of(block) >= size))
        block = next_block(block);
    return block;
}

static struct block *first_fit(size_t size) {
    size_t c = class_of(size);
    uint64_t candidates = bits_from(heap.present, c);
    struct block *block = walk(lowest_of(candidates), class_floor(c));
    raise_bookmarks(candidates, block);
    block = walk(block, size);
    raise_bookmarks(bits_above(candidates, c), block);
    return is_epilogue(block) ? NULL : block;
}

static struct block *next_fit(size_t size) {
    struct block *start = lowest_of(bits_from(heap.present, class_of(size)));
    struct block *block = start < heap.rover ? walk(heap.rover, size) : epilogue();
    return is_epilogue(block) ? first_fit(size) : block;
}

/* The first free block of a class from `block` on. There must be one. */
static struct block *walk_to_class(struct block *block, size_t c) {
    while (!is_free(block) || class_of(size_of(block)) != c)
        block = next_block(block);
    return block;
}

/* The walk ends at the last block of the class, or at one that nothing could beat. */
static struct block *best_in_class(size_t c, size_t size) {
    size_t ideal = size > class_floor(c) ? size : class_floor(c);
    struct block *best = NULL, *block = heap.lowest[c] = walk_to_class(heap.lowest[c], c);
    for (size_t left = heap.count[c]; left > 0; left--, block = next_block(block)) {
        block = walk_to_class(block, c);
        if (size_of(block) == ideal)
            return block;
        if (size_of(block) > ideal && (!best || size_of(block) < size_of(best)))
            best = block;
    }
    return best;
}

static struct block *best_fit(size_t size) {
    struct block *best = NULL;
    for (uint64_t left = bits_from(heap.present, class_of(size)); left && !best; left &= left - 1)
        best = best_in_class(lowest_bit(left), size);
    return best;
}

/* ---- The interface ---- */

static bool init(struct block *(*find_fit)(size_t size)) {
    if (!start_heap())
        return false;
    heap = (struct implicit_heap){.find_fit = find_fit, .rover = first_block()};
    return true;
}

static bool init_first(void) {
    return init(first_fit);
}

static bool init_next(void) {
    return init(next_fit);
}

static bool init_best(void) {
    return init(best_fit);
}

static void *allocate(size_t request) {
    if (!is_possible(request))
        return NULL;
    size_t size = block_size_for(request);
    struct block *block = heap.find_fit(size);
    if (!block && !(block = grow_heap(size)))
        return NULL;
    heap.rover = block;
    return take_front(block, size);
}

static bool resize(void *payload, size_t request) {
    if (!resize_in_place(payload, request))
        return false;
    gather_bookmarks(block_of(payload));
    return true;
}

static void *reallocate(void *payload, size_t request) {
    struct realloc_steps steps = {allocate, free_and_merge, resize, payload_capacity};
    return realloc_with(steps, payload, request);
}

static void *allocate_zeroed(size_t count, size_t size) {
    return calloc_with(allocate, count, size);
}

/* ---- The heap checker ---- */

static const char *check_census(void) {
    size_t count[CLASSES] = {0};
    for (struct block *block = first_block(); !is_epilogue(block); block = next_block(block)) {
        if (!is_free(block))
            continue;
        size_t c = class_of(size_of(block));
        if (count[c]++ == 0 && heap.count[c] > 0 && block < heap.lowest[c])
            return "a free block lies below the bookmark of its class";
    }
    for (size_t c = 0; c < CLASSES; c++)
        if (count[c] != heap.count[c] || (count[c] > 0) != ((heap.present & bit(c)) != 0))
            return "the census has miscounted the free blocks";
    return NULL;
}

/* Visits the bookmarks from the lowest up, so that one walk serves for all. */
static bool bookmarks_start_blocks(void) {
    struct block *block = first_block();
    for (uint64_t left = heap.present; left;) {
        struct block *mark = lowest_of(left);
        while (block < mark)
            block = next_block(block);
        if (block != mark || is_epilogue(block))
            return false;
        for (size_t c = 0; c < CLASSES; c++)
            if (heap.lowest[c] == mark)
                left &= ~bit(c);
    }
    return true;
}

static bool rover_starts_block(void) {
    struct block *block = first_block();
    while (block < heap.rover && !is_epilogue(block))
        block = next_block(block);
    return block == heap.rover;
}

static const char *check(void) {
    struct tally free_blocks = {0};
    const char *fault = check_blocks(&free_blocks);
    if (fault || (fault = check_census()))
        return fault;
    if (!bookmarks_start_blocks())
        return "a bookmark is not at the start of a block";
    return rover_starts_block() ? NULL : "the rover is not at the start of a block";
}

const struct allocator implicit_allocators[] = {
    {"implicit:first", "implicit list, first fit", init_first, allocate, free_and_merge, reallocate,
     allocate_zeroed, check},
    {"implicit:next", "implicit list, next fit", init_next, allocate, free_and_merge, reallocate,
     allocate_zeroed, check},
    {"implicit:best", "implicit list, best fit", init_best, allocate, free_and_merge, reallocate,
     allocate_zeroed, check},
    {0},
};
