/* fast: a stack of freed blocks for each size class, in front of slabs and a boundary-tag heap.
 * docs/design.md has the whole picture. */
#include "allocators/allocator.h"

enum { PROBES = 1, GROWTH_SHARE = 64 };

#include "allocators/tuned/classes.h"
#include "allocators/tuned/heap.h"

enum { MAX_CACHED = 32768, CLASSES = 128 };
enum { BACKLOG_SHARE = 16 };
enum { COLD_BLOCKS = 8 };
enum { SLAB_SHARE = 8 };

static struct {
    struct heap heap;
    size_t cached;
    size_t granted;
    struct cached *stacks[CLASSES + 1];
    struct slot_class {
        word slabs;
        size_t held;
        size_t grant;
    } slots[SLOT_CLASSES + 1];
    word bins[BINS];
} state;

_Static_assert(sizeof state <= 4096, "the state outside the heap is at most 4 KiB");

static bool fast_init(void) {
    memset(&state, 0, sizeof state);
    return heap_init(&state.heap, state.bins, BINS);
}

HOT void *pop(size_t class, size_t size) {
    state.cached -= size;
    return cache_pop(&state.stacks[class]);
}

HOT void push(size_t class, size_t size, void *payload) {
    state.cached += size;
    cache_push(&state.stacks[class], payload);
}

static size_t drain_class(size_t class, size_t budget) {
    struct heap *heap = &state.heap;
    size_t size = class_size(class);
    for (; state.stacks[class] && budget > 0; budget--) {
        char *payload = pop(class, size);
        if (class <= SLOT_CLASSES && slot_class(&heap->arena, &heap->map, payload)) {
            state.slots[class].held -= size;
            slab_give(&heap->arena, &heap->map, &state.slots[class].slabs, payload, class);
        } else {
            arena_give(&heap->arena, payload);
        }
    }
    return budget;
}

OUT_OF_LINE void drain_classes(size_t budget) {
    size_t enough = budget == SIZE_MAX ? 0 : state.granted;
    for (size_t class = CLASSES; class > 0 && state.cached > enough; class --)
        if (state.stacks[class])
            budget = drain_class(class, budget);
}

HOT bool drain(bool urgent) {
    if (!urgent && state.cached <= state.granted + arena_size(&state.heap.arena) / BACKLOG_SHARE)
        return false;
    drain_classes(urgent ? SIZE_MAX : DRAIN_LIMIT);
    return true;
}

OUT_OF_LINE void *take_block(size_t request) {
    return heap_take(&state.heap, block_for(request));
}

OUT_OF_LINE void *refill(size_t class) {
    struct slot_class *slots = &state.slots[class];
    size_t size = class * GRANULE;
    struct chain chain = {0};
    if (slots->slabs) {
        chain = slab_take_spares(&state.heap.arena, &slots->slabs, class);
    } else if (slots->held >= COLD_BLOCKS * size) {
        size_t pages = smaller(slots->held / SLAB_SHARE / PAGE + 1 + class / 8, MAX_SLAB_PAGES);
        chain = heap_open_slab(&state.heap, class, pages);
    }
    if (!chain.first) {
        slots->held += size;
        return take_block(size);
    }
    slots->held += chain.bytes;
    state.granted += chain.bytes / 2 - slots->grant;
    slots->grant = chain.bytes / 2;
    state.cached += chain.bytes;
    state.stacks[class] = chain.first;
    return pop(class, size);
}

static void *fast_malloc(size_t request) {
    if (LIKELY(request - 1 < MAX_SLOT)) {
        size_t class = (request + GRANULE - 1) / GRANULE;
        return LIKELY(state.stacks[class]) ? pop(class, class * GRANULE) : refill(class);
    }
    if (UNLIKELY(request - 1 >= MAX_CACHED))
        return is_possible(request) ? take_block(request) : NULL;
    size_t class = class_holding(request), size = class_size(class);
    return state.stacks[class] ? pop(class, size) : take_block(size);
}

static void fast_free(void *payload) {
    size_t class = slot_class(&state.heap.arena, &state.heap.map, payload);
    if (LIKELY(class)) {
        push(class, class * GRANULE, payload);
    } else if (LIKELY(payload)) {
        class = class_within(size_of(payload) - TAG);
        if (LIKELY(class <= CLASSES))
            push(class, class_size(class), payload);
        else
            heap_give(&state.heap, payload);
    }
}

static void *fast_realloc(void *payload, size_t request) {
    if (!payload)
        return fast_malloc(request);
    if (!is_possible(request)) {
        if (request == 0)
            fast_free(payload);
        return NULL;
    }
    size_t capacity = slot_class(&state.heap.arena, &state.heap.map, payload) * GRANULE;
    if (capacity == 0) {
        char *resized = heap_resize(&state.heap, payload, block_for(request));
        if (resized)
            return resized;
        capacity = size_of(payload) - TAG;
    } else if (request <= capacity) {
        return payload;
    }
    void *moved = fast_malloc(request);
    if (moved) {
        memcpy(moved, payload, capacity);
        fast_free(payload);
    }
    return moved;
}

static void *fast_calloc(size_t count, size_t size) {
    return calloc_with(fast_malloc, count, size);
}

const struct allocator fast_allocators[] = {
    {"fast", "cached size classes over slabs and boundary tags, tuned for speed", fast_init,
     fast_malloc, fast_free, fast_realloc, fast_calloc, NULL},
    {0},
};
