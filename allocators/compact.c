/* compact: best fit over 4-byte tags, with slabs for the sizes that tags would cost most.
 * docs/design.md has the whole picture. */
#include "allocators/allocator.h"

#define NARROW_WORDS
enum { PROBES = 8, GROWTH_SHARE = 1024 };

#include "allocators/tuned/heap.h"

enum { BLOCK_CLASSES = 17 };
enum { BLOCK_SHARE = 256, SLOT_SHARE = 64 };
enum { YOUNG_BLOCKS = 24 };
enum { HOT_TIGHT = 48, HOT_LOOSE = 8 };
enum { SLAB_SHARE = 32 };

struct tables {
    struct cached *slots[SLOT_CLASSES + 1];
    struct cached *blocks[BLOCK_CLASSES + 1];
    word slabs[SLOT_CLASSES + 1];
    uint32_t held[SLOT_CLASSES + 1];
    uint16_t grants[SLOT_CLASSES + 1];
    word bins[BINS];
};

static struct {
    struct heap heap;
    struct tables *tables;
    size_t small_limit;
    size_t cached_slots, cached_blocks;
    uint32_t granted;
    uint32_t young_blocks;
    word only_bin;
} state;

_Static_assert(sizeof state <= 128, "the state outside the heap is at most 128 bytes");

static bool compact_init(void) {
    memset(&state, 0, sizeof state);
    return heap_init(&state.heap, &state.only_bin, 1);
}

HOT void *pop_slot(size_t class) {
    state.cached_slots -= class * GRANULE;
    return cache_pop(&state.tables->slots[class]);
}

HOT void *pop_block(size_t class) {
    state.cached_blocks -= class * GRANULE;
    return cache_pop(&state.tables->blocks[class]);
}

OUT_OF_LINE void drain_blocks(size_t budget) {
    struct tables *tables = state.tables;
    for (size_t class = BLOCK_CLASSES; state.cached_blocks > 0 && class > 0; class --)
        for (; tables->blocks[class] && budget > 0; budget--) {
            arena_give(&state.heap.arena, pop_block(class));
            uint32_t *held = &tables->held[smaller(class, SLOT_CLASSES)];
            *held -= *held > 0;
        }
}

OUT_OF_LINE void drain_slots(size_t budget) {
    struct tables *tables = state.tables;
    for (size_t class = SLOT_CLASSES; state.cached_slots > 0 && class > 0; class --)
        for (; tables->slots[class] && budget > 0; budget--) {
            slab_give(&state.heap.arena, &state.heap.map, &tables->slabs[class], pop_slot(class),
                      class);
            tables->held[class] -= tables->held[class] > 0;
        }
}

HOT bool drain(bool urgent) {
    size_t size = arena_size(&state.heap.arena), budget = urgent ? SIZE_MAX : DRAIN_LIMIT;
    bool blocks = urgent || state.cached_blocks > size / BLOCK_SHARE;
    bool slots = urgent || state.cached_slots > state.granted + size / SLOT_SHARE;
    if (blocks)
        drain_blocks(budget);
    if (slots)
        drain_slots(budget);
    return blocks || slots;
}

OUT_OF_LINE void *take_block(size_t size) {
    return heap_take(&state.heap, size);
}

OUT_OF_LINE void make_tables(void) {
    struct tables *tables = take_block(block_for(sizeof *tables));
    if (!tables)
        return;
    memset(tables, 0, sizeof *tables);
    struct bins *bins = &state.heap.arena.bins;
    *bins = (struct bins){.base = bins->base, .heads = tables->bins, .last = BINS - 1};
    while (state.only_bin) {
        char *block = linked(bins, state.only_bin);
        state.only_bin = ((struct links *)block)->next;
        bins_insert(bins, block, size_of(block));
    }
    state.tables = tables;
    state.small_limit = MAX_SLOT;
}

OUT_OF_LINE void *refill(size_t request) {
    struct tables *tables = state.tables;
    size_t class = (request + GRANULE - 1) / GRANULE, size = block_for(request);
    bool tight = size > class * GRANULE;
    size_t held = tables->held[class];
    struct chain chain = {0};
    if (tables->slabs[class]) {
        chain = slab_take_spares(&state.heap.arena, &tables->slabs[class], class);
    } else if (held >= (tight ? HOT_TIGHT + 8 * class : HOT_TIGHT * HOT_LOOSE)) {
        struct fit fit = bins_find(&state.heap.arena.bins, size, 1);
        if (fit.block && size_of(fit.block) < PAGE) {
            tables->held[class]++;
            return arena_take_fit(&state.heap.arena, fit, size);
        }
        size_t pages =
            smaller(held * class * GRANULE / SLAB_SHARE / PAGE + 1 + class / 6, MAX_SLAB_PAGES);
        chain = heap_open_slab(&state.heap, class, pages);
    }
    if (!chain.first) {
        tables->held[class]++;
        return take_block(size);
    }
    tables->held[class] += (uint32_t)(chain.bytes / (class * GRANULE));
    state.granted += (uint32_t)chain.bytes - tables->grants[class];
    tables->grants[class] = (uint16_t)chain.bytes;
    state.cached_slots += chain.bytes;
    tables->slots[class] = chain.first;
    return pop_slot(class);
}

OUT_OF_LINE void *malloc_large(size_t request) {
    if (!is_possible(request))
        return NULL;
    if (!state.tables && ++state.young_blocks > YOUNG_BLOCKS)
        make_tables();
    return heap_take(&state.heap, block_for(request));
}

static void *compact_malloc(size_t request) {
    if (UNLIKELY(request - 1 >= state.small_limit))
        return malloc_large(request);
    size_t class = (request + GRANULE - 1) / GRANULE;
    if (LIKELY(state.tables->slots[class]))
        return pop_slot(class);
    class = (request + TAG + GRANULE - 1) / GRANULE;
    return state.tables->blocks[class] ? pop_block(class) : refill(request);
}

static void compact_free(void *payload) {
    size_t class = slot_class(&state.heap.arena, &state.heap.map, payload);
    if (LIKELY(class)) {
        state.cached_slots += class * GRANULE;
        cache_push(&state.tables->slots[class], payload);
    } else if (LIKELY(payload)) {
        size_t size = size_of(payload);
        if (size - GRANULE <= MAX_SLOT && state.tables) {
            state.cached_blocks += size;
            cache_push(&state.tables->blocks[size / GRANULE], payload);
        } else {
            state.young_blocks--;
            heap_give(&state.heap, payload);
        }
    }
}

static void *compact_realloc(void *payload, size_t request) {
    if (!payload)
        return compact_malloc(request);
    if (!is_possible(request)) {
        if (request == 0)
            compact_free(payload);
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
    void *moved = compact_malloc(request);
    if (moved) {
        memcpy(moved, payload, capacity);
        compact_free(payload);
    }
    return moved;
}

static void *compact_calloc(size_t count, size_t size) {
    return calloc_with(compact_malloc, count, size);
}

const struct allocator compact_allocators[] = {
    {"compact", "best fit over 4-byte tags, with slabs where they pay, tuned for space",
     compact_init, compact_malloc, compact_free, compact_realloc, compact_calloc, NULL},
    {0},
};
