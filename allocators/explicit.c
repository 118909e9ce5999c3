/* The explicit list: the free blocks are linked through their own unused payloads, so a search
 * never visits a block in use. It is O(free blocks).
 *
 *   lifo      a freed block goes to the front, in O(1); malloc takes the first that fits
 *   address   the list is kept in address order; malloc takes the first that fits
 *   best      a freed block goes to the front; malloc takes the smallest that fits
 *
 * The heap grows by just what is missing.
 *
 * The block layout is in parts/block.h, and splitting and merging are in parts/heap.h. */
#include "allocators/allocator.h"
#include "allocators/parts/heap.h"

enum policy { LIFO, ADDRESS, BEST };

static struct explicit_heap {
    enum policy policy;
    struct link *list;
    struct link *finger; /* a link near the last change to the list, or NULL for its front */
} heap;

/* ---- The list ---- */

/* The last link below `link`, or NULL. The search starts from the finger: what a split or a merge
 * leaves belongs just where a block was taken out, and frees tend to come in runs. */
static struct link *last_below(const struct link *link) {
    struct link *prev = heap.finger;
    while (prev && prev > link)
        prev = prev->prev;
    for (struct link *next = prev ? prev->next : heap.list; next && next < link; next = next->next)
        prev = next;
    return prev;
}

static void track(struct block *block) {
    list_insert(&heap.list, heap.policy == ADDRESS ? last_below(&block->link) : NULL, &block->link);
    heap.finger = &block->link;
}

static void untrack(struct block *block) {
    heap.finger = block->link.prev;
    list_remove(&heap.list, &block->link);
}

/* ---- The searches ---- */

static struct block *first_fit(size_t size) {
    for (struct link *link = heap.list; link; link = link->next)
        if (size_of(block_of(link)) >= size)
            return block_of(link);
    return NULL;
}

static struct block *best_fit(size_t size) {
    struct block *best = NULL;
    size_t least_spare = SIZE_MAX;
    for (struct link *link = heap.list; link && least_spare > 0; link = link->next) {
        size_t room = size_of(block_of(link));
        if (room >= size && room - size < least_spare) {
            best = block_of(link);
            least_spare = room - size;
        }
    }
    return best;
}

/* ---- The interface ---- */

static bool init(enum policy policy) {
    heap = (struct explicit_heap){.policy = policy};
    return start_heap();
}

static bool init_lifo(void) {
    return init(LIFO);
}

static bool init_address(void) {
    return init(ADDRESS);
}

static bool init_best(void) {
    return init(BEST);
}

static void *allocate(size_t request) {
    if (!is_possible(request))
        return NULL;
    size_t size = block_size_for(request);
    struct block *block = heap.policy == BEST ? best_fit(size) : first_fit(size);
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
    (void)index; /* there is only one list */
    return is_link_of_free_block(link);
}

static const char *check_order(void) {
    bool finger_is_listed = !heap.finger;
    for (struct link *link = heap.list; link; link = link->next) {
        if (heap.policy == ADDRESS && link->next && link->next < link)
            return "the list is not in address order";
        finger_is_listed |= link == heap.finger;
    }
    return finger_is_listed ? NULL : "the finger is not on the list";
}

static const char *check(void) {
    struct tally free_blocks = {0};
    const char *fault = check_blocks(&free_blocks);
    if (fault || (fault = check_list(heap.list, 0, belongs, &free_blocks)))
        return fault;
    return tally_is_clear(free_blocks) ? check_order()
                                       : "the list does not hold just the free blocks";
}

const struct allocator explicit_allocators[] = {
    {"explicit:lifo", "explicit list, newest first, first fit", init_lifo, allocate, free_and_merge,
     reallocate, allocate_zeroed, check},
    {"explicit:address", "explicit list in address order, first fit", init_address, allocate,
     free_and_merge, reallocate, allocate_zeroed, check},
    {"explicit:best", "explicit list, best fit", init_best, allocate, free_and_merge, reallocate,
     allocate_zeroed, check},
    {0},
};
