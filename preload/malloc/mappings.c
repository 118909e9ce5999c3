#include "preload/malloc/mappings.h"

#include "preload/malloc/block.h"
#include "preload/malloc/footprint.h"
#include "preload/malloc/patience.h"

enum { MAX_KEPT = 32, CACHE_LINE = 64 };

struct mapping {
    char *start;
    size_t size;
};

pthread_mutex_t mappings_mutex = PTHREAD_MUTEX_INITIALIZER;

static struct {
    struct mapping items[MAX_KEPT];
    size_t count, bytes;
    struct patience patience;
} kept;

static struct mapping mapping_of(void *payload) {
    char *start = (char *)((uintptr_t)header_of(payload) & ~(system_page_size() - 1));
    return (struct mapping){start, (size_t)((char *)payload - start) + capacity_of(payload)};
}

/* Makes a block of a mapping, under map_mutex and after map_prepare. */
static void *enter(struct mapping mapping, size_t offset) {
    char *payload = mapping.start + offset;
    map_cover(header_of(payload));
    frame_at(header_of(payload))->rest = MAPPED_HEADER;
    return seal(payload, mapping.size - offset);
}

/* ---- The system's calls, counted in the footprint. A failure is an empty mapping. ---- */

static struct mapping map(size_t size, size_t alignment, size_t offset) {
    char *start = system_map_aligned(size, alignment, offset);
    footprint_add(start ? size : 0);
    return (struct mapping){start, start ? size : 0};
}

static struct mapping remap(struct mapping old, size_t size) {
    char *start = system_remap(old.start, old.size, size);
    footprint_add(start ? size - old.size : 0); /* which wraps, if it shrank */
    return (struct mapping){start, start ? size : 0};
}

static void unmap(struct mapping mapping) {
    system_unmap(mapping.start, mapping.size);
    footprint_subtract(mapping.size);
}

/* ---- Kept mappings ---- */

/* They stay in order of age. */
static struct mapping remove_kept(size_t index) {
    struct mapping mapping = kept.items[index];
    memmove(&kept.items[index], &kept.items[index + 1], (--kept.count - index) * sizeof mapping);
    kept.bytes -= mapping.size;
    return mapping;
}

static void give_up(struct mapping mapping) {
    if (mapping.size <= MAX_PATIENCE)
        patience_note_return(&kept.patience, mapping.size);
    unmap(mapping);
}

/* The least that has `size` bytes and at most twice that, or an empty one. */
static struct mapping take_kept(size_t size) {
    lock(&mappings_mutex);
    size_t best = 0, least = SIZE_MAX;
    for (size_t i = 0; i < kept.count; i++) {
        size_t excess = kept.items[i].size - size; /* which wraps, if it is too small */
        best = excess < least ? i : best;
        least = smaller(excess, least);
    }
    struct mapping mapping = least <= size ? remove_kept(best) : (struct mapping){0};
    if (!mapping.start)
        patience_note_growth(&kept.patience, size);
    unlock(&mappings_mutex);
    return mapping;
}

static void keep(struct mapping mapping) {
    lock(&mappings_mutex);
    size_t allowed = patience_bytes(&kept.patience);
    if (mapping.size > allowed) {
        give_up(mapping);
    } else {
        while (kept.count == MAX_KEPT || kept.bytes + mapping.size > allowed)
            give_up(remove_kept(0));
        kept.items[kept.count++] = mapping;
        kept.bytes += mapping.size;
    }
    unlock(&mappings_mutex);
}

/* ---- Blocks ---- */

void *mapping_take(size_t request, size_t alignment, bool zeroed) {
    size_t page = system_page_size(), offset = smaller(larger(alignment, CACHE_LINE), page);
    size_t size = round_up(offset + larger(request, 1), page);
    struct mapping mapping = alignment <= page ? take_kept(size) : (struct mapping){0};
    if (!mapping.start)
        mapping = map(size, alignment, offset);
    else if (zeroed)
        memset(mapping.start + offset, 0, request);
    if (!mapping.start)
        return NULL;
    lock(&map_mutex);
    void *payload = map_cover(mapping.start + offset - GRANULE) ? enter(mapping, offset) : NULL;
    unlock(&map_mutex);
    if (!payload)
        unmap(mapping);
    return payload;
}

/* The lock spans the move, since another thread may be given the old addresses at once. */
static void *move(void *payload, struct mapping old, size_t offset, size_t size) {
    lock(&map_mutex);
    struct mapping mapping = map_prepare() ? remap(old, size) : (struct mapping){0};
    if (mapping.start)
        frame_at(header_of(payload))->rest = 0;
    void *moved = mapping.start ? enter(mapping, offset) : NULL;
    unlock(&map_mutex);
    return moved;
}

/* A block that grows gets room to grow further, which costs nothing until it is touched. */
void *mapping_resize(void *payload, size_t request) {
    struct mapping old = mapping_of(payload);
    size_t offset = (size_t)((char *)payload - old.start), page = system_page_size();
    size_t size = round_up(offset + request, page);
    if (size <= old.size && size >= old.size - old.size / 4)
        return payload;
    size_t roomy = round_up(old.size + old.size / 8, page);
    void *moved = size > old.size && roomy > size ? move(payload, old, offset, roomy) : NULL;
    return moved ? moved : move(payload, old, offset, size);
}

void mapping_give(void *payload) {
    struct mapping mapping = mapping_of(payload);
    header_of(payload)->seal = 0;
    lock(&map_mutex);
    frame_at(header_of(payload))->rest = 0;
    unlock(&map_mutex);
    keep(mapping);
}

void mappings_trim(void) {
    lock(&mappings_mutex);
    while (kept.count > 0)
        give_up(remove_kept(0));
    unlock(&mappings_mutex);
}
