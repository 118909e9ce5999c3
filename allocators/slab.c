/* Slabs for small sizes, over a general heap (segregated.c) for the rest.
 *
 * A slab is one 1 KiB block of the general heap, cut into slots of one size. A slot has no header,
 * is never split and never merges; one bit says whether it is vacant.
 *
 *   | links | vacant bits | slot size | slot | slot | slot | ... |
 *
 * Each size lists its slabs that have a vacancy. A slab that empties goes back to the general heap
 * unless it is the only one on its list, so that one block coming and going stays cheap.
 *
 * free must tell a slot from a general block by its address alone. A map has a byte for each KiB of
 * the heap, which says where in that KiB a slab starts, if one does. An address can only belong to
 * the slab that starts in its own KiB or in the one before. The map is a general block too. */
#include "allocators/allocator.h"
#include "allocators/parts/block.h"

enum { MAX_SLOT = 64, SIZES = MAX_SLOT / ALIGNMENT };
enum { SPAN = 1024, SLAB_BYTES = SPAN - HEADER }; /* so no two slabs start in one span */
enum { NO_SLAB = 0, MIN_MAP = 64 };

struct slab {
    struct link link;
    uint64_t vacant; /* bit i is set when slot i is free */
    uint32_t slot_size;
    uint32_t slot_count;
    _Alignas(ALIGNMENT) char slots[];
};

enum { SLOT_SPACE = SLAB_BYTES - sizeof(struct slab) };

_Static_assert(SLOT_SPACE / ALIGNMENT < 64, "one word has a bit for every slot");

static const struct allocator *const general = segregated_allocators;

static struct slab_heap {
    char *base;
    struct link *open[SIZES]; /* for each slot size, the slabs that have a vacancy */
    uint8_t *map;             /* NO_SLAB, or 1 + the slab's offset in its span / ALIGNMENT */
    size_t map_length;        /* no slab starts beyond what it covers */
} heap;

/* ---- The map ---- */

static size_t offset_of(const void *address) {
    return (size_t)((const char *)address - heap.base);
}

static struct slab *slab_starting_in(size_t span) {
    if (span >= heap.map_length || heap.map[span] == NO_SLAB)
        return NULL;
    return (struct slab *)(heap.base + span * SPAN + (size_t)(heap.map[span] - 1) * ALIGNMENT);
}

/* The slab that holds a payload, or NULL for a general block. */
static struct slab *slab_of(const void *payload) {
    size_t offset = offset_of(payload);
    struct slab *slab = slab_starting_in(offset / SPAN);
    if (!slab || offset_of(slab) > offset)
        slab = slab_starting_in(offset / SPAN - 1); /* below span 0 is beyond the map */
    return slab && offset - offset_of(slab) < SLAB_BYTES ? slab : NULL;
}

static bool extend_map(size_t span) {
    size_t length = span + span / 2 + MIN_MAP;
    uint8_t *map = general->realloc(heap.map, length);
    if (!map)
        return false;
    memset(map + heap.map_length, NO_SLAB, length - heap.map_length);
    heap.map = map;
    heap.map_length = length;
    return true;
}

static bool add_to_map(const struct slab *slab) {
    size_t span = offset_of(slab) / SPAN;
    if (span >= heap.map_length && !extend_map(span))
        return false;
    heap.map[span] = (uint8_t)(1 + offset_of(slab) % SPAN / ALIGNMENT);
    return true;
}

/* ---- Slabs ---- */

static struct link **list_for(size_t request) {
    return &heap.open[(request - 1) / ALIGNMENT];
}

static uint64_t all_slots(const struct slab *slab) {
    return bit(slab->slot_count) - 1;
}

static struct slab *open_slab(size_t request) {
    struct slab *slab = general->malloc(SLAB_BYTES);
    if (!slab || !add_to_map(slab)) {
        general->free(slab);
        return NULL;
    }
    slab->slot_size = (uint32_t)round_up(request, ALIGNMENT);
    slab->slot_count = SLOT_SPACE / slab->slot_size;
    slab->vacant = all_slots(slab);
    list_push(list_for(request), &slab->link);
    return slab;
}

static void close_slab(struct slab *slab) {
    list_remove(list_for(slab->slot_size), &slab->link);
    heap.map[offset_of(slab) / SPAN] = NO_SLAB;
    general->free(slab);
}

static void *take_slot(struct slab *slab) {
    size_t slot = lowest_bit(slab->vacant);
    slab->vacant &= ~bit(slot);
    if (!slab->vacant)
        list_remove(list_for(slab->slot_size), &slab->link);
    return slab->slots + slot * slab->slot_size;
}

static void vacate_slot(struct slab *slab, const char *payload) {
    if (!slab->vacant)
        list_push(list_for(slab->slot_size), &slab->link);
    slab->vacant |= bit((uint32_t)(payload - slab->slots) / slab->slot_size);
    if (slab->vacant == all_slots(slab) && (slab->link.next || slab->link.prev))
        close_slab(slab);
}

/* ---- The interface ---- */

static bool init(void) {
    heap = (struct slab_heap){.base = mem_heap_lo()};
    return general->init();
}

static void *allocate(size_t request) {
    if (request == 0 || request > MAX_SLOT)
        return general->malloc(request);
    struct slab *slab = (struct slab *)*list_for(request);
    if (!slab)
        slab = open_slab(request);
    return slab ? take_slot(slab) : general->malloc(request); /* a smaller hole may yet serve */
}

static void deallocate(void *payload) {
    struct slab *slab = payload ? slab_of(payload) : NULL;
    if (slab)
        vacate_slot(slab, payload);
    else
        general->free(payload);
}

static size_t slot_capacity(void *payload) {
    return slab_of(payload)->slot_size;
}

static bool fits_slot(void *payload, size_t request) {
    return request <= slot_capacity(payload);
}

static void *reallocate(void *payload, size_t request) {
    if (payload && !slab_of(payload))
        return general->realloc(payload, request);
    struct realloc_steps steps = {allocate, deallocate, fits_slot, slot_capacity};
    return realloc_with(steps, payload, request);
}

static void *allocate_zeroed(size_t count, size_t size) {
    return calloc_with(allocate, count, size);
}

/* ---- The heap checker ---- */

static const char *check_slab(struct slab *slab) {
    size_t offset = offset_of(slab);
    if (offset == 0 || offset + SLAB_BYTES > mem_heapsize() || is_free(block_of(slab)) ||
        size_of(block_of(slab)) - SPAN >= MIN_BLOCK)
        return "the map shows a slab where there is none";
    uint32_t size = slab->slot_size;
    if (size == 0 || size > MAX_SLOT || size % ALIGNMENT || slab->slot_count != SLOT_SPACE / size)
        return "a slab's slots are of no proper size or number";
    if (slab->vacant & ~all_slots(slab))
        return "a slab has a vacancy beyond its last slot";
    return NULL;
}

static bool belongs(struct link *link, size_t index) {
    const struct slab *slab = slab_starting_in(offset_of(link) / SPAN);
    return slab && &slab->link == link && slab->vacant &&
           list_for(slab->slot_size) == &heap.open[index];
}

static const char *check(void) {
    struct tally open_slabs = {0};
    const char *fault = general->check();
    for (size_t span = 0; span < heap.map_length && !fault; span++) {
        struct slab *slab = slab_starting_in(span);
        if (slab && !(fault = check_slab(slab)) && slab->vacant)
            tally_add(&open_slabs, &slab->link);
    }
    for (size_t i = 0; i < SIZES && !fault; i++)
        fault = check_list(heap.open[i], i, belongs, &open_slabs);
    if (fault)
        return fault;
    return tally_is_clear(open_slabs) ? NULL : "a slab with a vacancy is on no list";
}

const struct allocator slab_allocators[] = {
    {"slab", "slabs for small sizes, over the segregated heap", init, allocate, deallocate,
     reallocate, allocate_zeroed, check},
    {0},
};
