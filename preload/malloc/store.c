#include "preload/malloc/store.h"

#include "preload/malloc/footprint.h"
#include "preload/malloc/map.h"

enum { SEGMENT = 8 * MIB, SEGMENT_ROOM = SEGMENT - ARENA_SPARE - GRANULE };
enum { PROBES = 8 };

/* A trim is due when a share of what is in use has been freed, and what lies free is more than
 * patience and TRIM_SLACK, of which each later zone has less. It passes over small free blocks. */
enum { TRIM_SHARE = 4, TRIM_SLACK = 16 * MIB, MIN_TRIMMED = 16 * KIB };

/* Less will do when the memory is wanted elsewhere. */
enum { IDLE_SLACK = 128 * KIB, IDLE_SHARE = 64 };

void store_init(struct store *store, uint8_t zone_number) {
    store->arena.bins =
        (struct bins){.base = (char *)&store->base, .heads = store->bins, .last = BINS - 1};
    store->zone_number = zone_number;
    store->slack = TRIM_SLACK / zone_number;
}

static bool label_segment(char *segment, uint8_t zone_number) {
    lock(&map_mutex);
    bool covered = map_cover(segment) && map_cover(segment + SEGMENT - 1);
    for (size_t offset = 0; covered && offset < SEGMENT; offset += CHUNK)
        *zone_number_at(segment + offset) = zone_number;
    unlock(&map_mutex);
    return covered;
}

/* Fences off the newest segment, and files what its top had left. */
static void retire_top(struct arena *arena) {
    size_t room = arena_room(arena);
    char *fence = room < MIN_BLOCK ? arena->top : arena->end;
    mark_used(&arena->edges, fence, 0);
    if (fence != arena->top)
        arena_file(arena, arena->top, room);
}

static bool add_segment(struct store *store) {
    char *segment = system_map_aligned(SEGMENT, CHUNK, 0);
    if (!segment)
        return false;
    if (!label_segment(segment, store->zone_number)) {
        system_unmap(segment, SEGMENT);
        return false;
    }
    store->segments++;
    if (store->arena.top)
        retire_top(&store->arena);
    store->arena.top = segment + ARENA_SPARE;
    store->arena.end = store->arena.top + SEGMENT_ROOM;
    return true;
}

static void remove_segment(struct store *store, char *only_block) {
    bins_remove(&store->arena.bins, only_block, free_size(only_block));
    label_segment(only_block - ARENA_SPARE, 0);
    system_unmap(only_block - ARENA_SPARE, SEGMENT);
    store->segments--;
}

/* Returns the bytes that are left mapped, with no memory behind them. */
static size_t trim_bin(struct store *store, size_t bin) {
    size_t discarded = 0;
    for (word link = store->bins[bin]; link;) {
        char *block = linked(store->arena.bins.base, link);
        link = ((struct links *)block)->next;
        if (free_size(block) > SEGMENT_ROOM - MIN_BLOCK && (uintptr_t)block % CHUNK == ARENA_SPARE)
            remove_segment(store, block);
        else
            discarded += system_discard(block + sizeof(struct links),
                                        (char *)footer_before(block + free_size(block)));
    }
    return discarded;
}

bool store_has_idle_memory(const struct store *store) {
    return store->peak - store->used > IDLE_SLACK + store->used / IDLE_SHARE;
}

void store_trim(struct store *store) {
    size_t discarded = 0;
    for (size_t bin = bin_of(&store->arena.bins, MIN_TRIMMED); bin < BINS; bin++)
        discarded += trim_bin(store, bin);
    if (store->arena.top)
        discarded += system_discard(store->arena.top, store->arena.end + GRANULE);
    store->stranded = store->segments * SEGMENT - discarded - store->used;
    footprint_subtract(store->peak - store->used);
    patience_note_return(&store->patience, store->peak - store->used);
    store->peak = store->used;
}

static void count_taken(struct store *store, size_t bytes) {
    store->used += bytes;
    if (store->used > store->peak) {
        footprint_add(store->used - store->peak);
        patience_note_growth(&store->patience, store->used - store->peak);
        store->peak = store->used;
    }
}

/* Stranded memory may have merged into larger blocks by the time that another share has gone. */
static void count_given(struct store *store, size_t bytes) {
    store->used -= bytes;
    size_t freed = store->peak - store->used;
    if (freed > IDLE_SLACK + store->used / TRIM_SHARE &&
        freed + store->stranded > store->slack + patience_bytes(&store->patience))
        store_trim(store);
}

/* The bytes of the whole frames in a free block, or 0 if there is none. */
static size_t frames_within(struct fit fit) {
    size_t gap = gap_before(fit.block, FRAME), size = fit.block ? free_size(fit.block) : 0;
    return (size - smaller(gap, size)) / FRAME * FRAME;
}

/* A hole that has all the frames, or else one that has some: holes too small for a whole slab would
 * stay empty in a program that has only small blocks left to make. */
static struct fit find_frames(const struct bins *bins, size_t size) {
    const size_t tries[] = {size, size + FRAME + MIN_BLOCK, FRAME, 2 * FRAME + MIN_BLOCK};
    for (size_t i = 0; i < sizeof tries / sizeof *tries; i++) {
        struct fit fit = bins_find(bins, tries[i], PROBES);
        if (frames_within(fit) > 0)
            return fit;
    }
    return (struct fit){0};
}

char *store_take_frames(struct store *store, size_t size) {
    struct arena *arena = &store->arena;
    struct fit fit = find_frames(&arena->bins, size);
    if (!fit.block && arena_room(arena) < size + FRAME + MIN_BLOCK && !add_segment(store))
        return NULL;
    size_t gap = gap_before(fit.block ? fit.block : arena->top, FRAME);
    char *block = fit.block ? arena_take_fit(arena, fit, gap + smaller(size, frames_within(fit)))
                            : arena_take_top(arena, gap + size);
    block = arena_drop_front(arena, block, size_of(block), gap);
    count_taken(store, size_of(block));
    return block;
}

/* Cuts an aligned block out of a larger one that was just taken. */
static char *align_block(struct arena *arena, char *block, size_t size, size_t alignment) {
    block = arena_drop_front(arena, block, size_of(block), gap_before(block + GRANULE, alignment));
    arena_resize(arena, block, size_of(block), size);
    return block;
}

char *store_take(struct store *store, size_t size, size_t alignment) {
    size_t excess = alignment > GRANULE ? alignment + MIN_BLOCK : 0;
    char *block;
    while (!(block = arena_take(&store->arena, size + excess, PROBES)))
        if (!add_segment(store))
            return NULL;
    if (excess > 0)
        block = align_block(&store->arena, block, size, alignment);
    count_taken(store, size_of(block));
    return block;
}

void store_give(struct store *store, char *block) {
    size_t size = size_of(block);
    arena_give(&store->arena, block, size);
    count_given(store, size);
}

bool store_resize(struct store *store, char *block, size_t size) {
    size_t old = size_of(block);
    if (size > old + arena_room_at(&store->arena, block + old))
        return false;
    arena_resize(&store->arena, block, old, size);
    if (size_of(block) > old)
        count_taken(store, size_of(block) - old);
    else
        count_given(store, old - size_of(block));
    return true;
}
