/* fast: a stack of freed blocks for each of 128 size classes, so that most calls are one pop or one
 * push. Behind the stacks stand slabs, for requests to 256 bytes, and a boundary-tag heap. Nothing
 * is merged until the break would otherwise rise.
 *
 * A call merges at most DRAIN_LIMIT blocks, unless memory has run out, and its mean cost does not
 * depend on the heap's size. docs/design.md has the whole picture. */
#include "allocators/allocator.h"
#include "allocators/tuned/fast/check.h"
#include "allocators/tuned/fast/drain.h"
#include "allocators/tuned/fast/refill.h"

_Static_assert(COPY_LIMIT >= SLOT_CLASSES * GRANULE, "no slot is ever resized");

static bool fast_init(void) {
    memset(&state, 0, sizeof state);
    memcpy(state.sizes, CLASS_SIZES, sizeof state.sizes);
    state.run = NO_RUN;
    bool ready = heap_init(&state.arena, state.bins, BINS);
    state.map.base = state.arena.bins.base;
    return ready;
}

static inline void *allocate(size_t request) {
    if (UNLIKELY(request > MAX_CLASS_SIZE))
        return take_exactly(request);
    size_t class = class_holding(request);
    return LIKELY(state.stacks[class]) ? pop(class) : refill(class);
}

HOT void release(size_t class, void *payload) {
    if (LIKELY(class))
        push(class, payload);
    else
        give(payload);
}

ENTRY_POINT void *fast_malloc(size_t request) {
    return allocate(request);
}

/* NULL lies on no page of the map, so a slot needs no test for it. */
ENTRY_POINT void fast_free(void *payload) {
    size_t class = slot_class(&state.map, payload);
    if (LIKELY(class)) {
        push(class, payload);
        __asm__ volatile(""); /* keeps the two pushes apart: sharing one costs a jump */
    } else if (LIKELY(payload)) {
        release(label_of(payload), payload);
    }
}

OUT_OF_LINE void *move(void *payload, size_t class, size_t bytes, size_t request) {
    void *moved = allocate_to_grow(allocate, bytes, request);
    if (moved) {
        memcpy(moved, payload, bytes);
        release(class, payload);
    }
    return moved;
}

/* Before the last block raises the break, what is cached may make room for it to slide into. */
HOT void clear_way(char *block, size_t old, size_t size) {
    struct arena *arena = &state.arena;
    if (block + old == state.run)
        end_run();
    if (block + old != arena->top || size <= old + arena_room(arena))
        return;
    end_run();
    if (old > arena_size(arena) / 2 && passes_milestone(old, size, 8))
        drain_classes(DRAIN_LIMIT, 0);
    else
        drain(size - old);
}

/* Growing by whole classes leaves room for the next small steps. */
OUT_OF_LINE void *resize(char *block, size_t class, size_t request) {
    size_t wanted = request > MAX_CLASS_SIZE ? 0 : class_holding(request);
    size_t old = size_of(block), size = wanted ? block_size(wanted) : block_for(request);
    if (size <= old || !state.stacks[wanted]) {
        clear_way(block, old, size);
        char *resized = heap_resize(&state.arena, block, old, size);
        if (resized) {
            add_label(resized, wanted);
            return resized;
        }
    }
    return move(block, class, smaller(old - TAG, request), request);
}

ENTRY_POINT void *fast_realloc(void *payload, size_t request) {
    if (UNLIKELY(!payload || !is_possible(request)))
        return realloc_edge_case(fast_malloc, fast_free, payload, request);
    size_t class = class_of(payload);
    size_t capacity = class ? state.sizes[class] : size_of(payload) - TAG;
    if (class && capacity <= COPY_LIMIT)
        return request <= capacity ? payload : move(payload, class, capacity, request);
    return request <= capacity && request > capacity / 2 ? payload
                                                         : resize(payload, class, request);
}

static void *fast_calloc(size_t count, size_t size) {
    return calloc_with(fast_malloc, count, size);
}

const struct allocator fast_allocators[] = {
    {"fast", "cached size classes over slabs and boundary tags, tuned for speed", fast_init,
     fast_malloc, fast_free, fast_realloc, fast_calloc, fast_check},
    {0},
};
