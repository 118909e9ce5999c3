/* The binary buddy system. A block of order k has 2^k bytes and starts at a multiple of 2^k. It is
 * one half of a block of order k + 1, and the other half, its buddy, is at its offset XOR 2^k.
 * malloc halves a block until it just fits, and free joins buddies for as long as both are free.
 * Each is O(log size). The price is the rounding: up to half of every block.
 *
 * A header would push every request for a power of two into a block twice the size. So blocks have
 * none, and a table above them has one byte for every 16:
 *
 *   | the arena: blocks, with no gaps                     | table |
 *
 * Only the entry for the start of a block means anything: its order, and whether it is free. The
 * arena need not be a power of two; a block whose buddy would lie past its end just has none. It
 * grows by at least a sixteenth, which pays for moving the table up. */
#include "allocators/allocator.h"
#include "allocators/parts/bins.h"

enum { MIN_ORDER = 4, ATOM = 1 << MIN_ORDER, FREE = 0x80 };
enum { ARENA_STEP = ATOM * ALIGNMENT }; /* an arena of whole steps keeps the break aligned */

_Static_assert(sizeof(struct link) <= ATOM, "the least block can hold its links");

static struct buddy_heap {
    char *arena;
    size_t size;      /* of the arena; the table starts there */
    struct bins bins; /* the free blocks, by order */
} heap;

/* ---- Blocks, known by their offsets in the arena ---- */

static size_t bytes_in(size_t order) {
    return (size_t)1 << order;
}

static size_t order_for(size_t request) {
    return request <= ATOM ? MIN_ORDER : floor_log2(request - 1) + 1;
}

static size_t offset_of(const void *payload) {
    return (size_t)((const char *)payload - heap.arena);
}

static struct link *link_at(size_t offset) {
    return (struct link *)(heap.arena + offset);
}

static uint8_t *entry(size_t offset) {
    return (uint8_t *)heap.arena + heap.size + offset / ATOM;
}

static size_t order_at(size_t offset) {
    return *entry(offset) & (FREE - 1);
}

static size_t next_offset(size_t offset) {
    return offset + bytes_in(order_at(offset));
}

static bool is_free_block(size_t offset, size_t order) {
    return offset < heap.size && *entry(offset) == (order | FREE);
}

static void track(size_t offset, size_t order) {
    *entry(offset) = (uint8_t)(order | FREE);
    bins_push(&heap.bins, order, link_at(offset));
}

static void untrack(size_t offset, size_t order) {
    bins_remove(&heap.bins, order, link_at(offset));
}

/* ---- Halving and joining ---- */

/* Puts a block to use at the `wanted` order, and frees the upper halves that this leaves over.
 *
 *   | order 7                       |   becomes   | 5     | free 5 | free 6         |
 */
static void halve(size_t offset, size_t order, size_t wanted) {
    while (order > wanted) {
        order--;
        track(offset + bytes_in(order), order);
    }
    *entry(offset) = (uint8_t)wanted;
}

static void release(size_t offset, size_t order) {
    for (; is_free_block(offset ^ bytes_in(order), order); order++) {
        untrack(offset ^ bytes_in(order), order);
        offset &= ~bytes_in(order);
    }
    track(offset, order);
}

/* A block can grow where it is if, at each order on the way, it is the lower half of a pair whose
 * upper half is free. */
static bool resize(void *payload, size_t request) {
    size_t offset = offset_of(payload), order = order_at(offset), wanted = order_for(request);
    for (size_t k = order; k < wanted; k++)
        if ((offset & bytes_in(k)) || !is_free_block(offset + bytes_in(k), k))
            return false;
    for (; order < wanted; order++)
        untrack(offset + bytes_in(order), order);
    halve(offset, order, wanted);
    return true;
}

/* ---- Growing ---- */

/* The least size of arena that would have a free block of this order at its top. */
static size_t arena_needed(size_t order) {
    size_t start = heap.size & ~(bytes_in(order) - 1);
    size_t offset = start;
    while (offset < heap.size && (*entry(offset) & FREE))
        offset = next_offset(offset);
    return start + (offset < heap.size ? 2 : 1) * bytes_in(order);
}

/* The new table is clear of the old. Copying block by block leaves a huge block's part of it
 * untouched. */
static void move_table(size_t new_size) {
    uint8_t *table = (uint8_t *)heap.arena + new_size;
    for (size_t offset = 0; offset < heap.size; offset = next_offset(offset))
        table[offset / ATOM] = *entry(offset);
    heap.size = new_size;
}

/* Frees the space from `offset` to the top, as the largest blocks that it can be cut into. Each is
 * marked as in use first, since release looks at the entry of the block above. */
static void release_from(size_t offset) {
    for (size_t at = offset; at < heap.size; at = next_offset(at)) {
        size_t order = floor_log2(heap.size - at);
        *entry(at) = (uint8_t)(at > 0 && lowest_bit(at) < order ? lowest_bit(at) : order);
    }
    while (offset < heap.size) {
        size_t next = next_offset(offset);
        release(offset, order_at(offset));
        offset = next;
    }
}

static bool grow(size_t order) {
    size_t old_size = heap.size;
    size_t needed = arena_needed(order), least = old_size + old_size / ATOM;
    size_t new_size = round_up(needed > least ? needed : least, ARENA_STEP);
    size_t added = new_size - old_size;
    if (new_size > SIZE_MAX / 2 || !raise_break(added + added / ATOM))
        return false;
    move_table(new_size);
    release_from(old_size);
    return true;
}

/* ---- The interface ---- */

static bool init(void) {
    heap = (struct buddy_heap){.arena = mem_heap_lo()};
    return true;
}

static void *allocate(size_t request) {
    if (!is_possible(request))
        return NULL;
    size_t wanted = order_for(request);
    if (!bits_from(heap.bins.occupied, wanted) && !grow(wanted))
        return NULL;
    size_t order = lowest_bit(bits_from(heap.bins.occupied, wanted));
    size_t offset = offset_of(heap.bins.lists[order]);
    untrack(offset, order);
    halve(offset, order, wanted);
    return heap.arena + offset;
}

static void deallocate(void *payload) {
    if (payload)
        release(offset_of(payload), order_at(offset_of(payload)));
}

static size_t capacity(void *payload) {
    return bytes_in(order_at(offset_of(payload)));
}

static void *reallocate(void *payload, size_t request) {
    struct realloc_steps steps = {allocate, deallocate, resize, capacity};
    return realloc_with(steps, payload, request);
}

static void *allocate_zeroed(size_t count, size_t size) {
    return calloc_with(allocate, count, size);
}

/* ---- The heap checker ---- */

static const char *check_block(size_t offset) {
    size_t order = order_at(offset);
    if (order < MIN_ORDER || order > floor_log2(heap.size - offset))
        return "a block's order is too small, or takes it past the end of the arena";
    if (offset % bytes_in(order) != 0)
        return "a block does not start at a multiple of its size";
    if (is_free_block(offset, order) && is_free_block(offset ^ bytes_in(order), order))
        return "two buddies are free, and should have been joined";
    return NULL;
}

static bool belongs(struct link *link, size_t order) {
    return is_free_block(offset_of(link), order);
}

static const char *check(void) {
    struct tally free_blocks = {0};
    if (heap.size + heap.size / ATOM != mem_heapsize())
        return "the arena and its table do not fill the heap";
    for (size_t offset = 0; offset < heap.size; offset = next_offset(offset)) {
        const char *fault = check_block(offset);
        if (fault)
            return fault;
        if (*entry(offset) & FREE)
            tally_add(&free_blocks, link_at(offset));
    }
    return check_bins(&heap.bins, belongs, free_blocks);
}

const struct allocator buddy_allocators[] = {
    {"buddy", "binary buddy system, with no headers", init, allocate, deallocate, reallocate,
     allocate_zeroed, check},
    {0},
};
