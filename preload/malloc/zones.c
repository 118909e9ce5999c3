#include "preload/malloc/zones.h"

#include "preload/malloc/block.h"
#include "preload/malloc/frames.h"

enum { MAX_ZONES = 64, MAX_INBOX = 8 * MIB, MAX_INBOX_CHAIN = 512 * KIB };

struct zone {
    _Alignas(128) pthread_mutex_t mutex;
    struct store store;
    struct slabs slabs[SMALL_CLASSES + 1];
    struct inbox {
        struct chain chains[CLASSES + 1];
        atomic_size_t bytes;
    } inbox;
    size_t threads; /* under roll_mutex */
};

static struct zone zones[MAX_ZONES];
static size_t zone_count; /* under roll_mutex, which comes before every other lock */
static pthread_mutex_t roll_mutex = PTHREAD_MUTEX_INITIALIZER;

static struct zone *open_zone(void) {
    struct zone *zone = &zones[zone_count++];
    pthread_mutex_init(&zone->mutex, NULL);
    store_init(&zone->store, (uint8_t)zone_count);
    if (holds_every_lock)
        pthread_mutex_lock(&zone->mutex);
    return zone;
}

struct zone *zone_join(void) {
    lock(&roll_mutex);
    struct zone *zone = &zones[0];
    for (size_t i = 1; i < zone_count; i++)
        if (zones[i].threads < zone->threads)
            zone = &zones[i];
    if (zone_count == 0 || (zone->threads > 0 && zone_count < MAX_ZONES))
        zone = open_zone();
    zone->threads++;
    unlock(&roll_mutex);
    return zone;
}

void zone_leave(struct zone *zone) {
    lock(&roll_mutex);
    zone->threads--;
    unlock(&roll_mutex);
}

struct zone *zone_numbered(size_t index) {
    lock(&roll_mutex);
    struct zone *zone = index < zone_count ? &zones[index] : NULL;
    unlock(&roll_mutex);
    return zone;
}

static struct zone *zone_at(const void *place) {
    return &zones[*zone_number_at(place) - 1];
}

/* Trades the lock of `held`, which may be NULL, for that of the zone at `place`. */
HOT struct zone *switch_zone(struct zone *held, const void *place) {
    struct zone *zone = zone_at(place);
    if (UNLIKELY(zone != held)) {
        if (held)
            unlock(&held->mutex);
        lock(&zone->mutex);
    }
    return zone;
}

/* ---- Slots ---- */

/* Puts one chain in front of another. It walks the first. */
static struct chain join_chains(struct chain front, struct chain back) {
    struct cached **end = &front.first;
    while (*end)
        end = &(*end)->next;
    *end = back.first;
    return (struct chain){front.first, front.bytes + back.bytes};
}

struct chain zone_take_slots(struct zone *zone, size_t class, size_t bytes) {
    word *list = &zone->slabs[class].with_spares;
    lock(&zone->mutex);
    const char *base = zone->store.arena.bins.base;
    struct chain chain = *list ? slab_take_spares(base, list)
                               : frames_open_slab(&zone->store, &zone->slabs[class], class);
    while (*list && chain.bytes < bytes && ((struct slab *)linked(base, *list))->spare < bytes)
        chain = join_chains(slab_take_spares(base, list), chain);
    unlock(&zone->mutex);
    return chain;
}

static void give_slots(struct cached *stack, size_t class) {
    struct zone *zone = NULL;
    size_t size = class_size(class);
    while (stack) {
        struct cached *slot = cache_pop(&stack);
        zone = switch_zone(zone, slot);
        struct slab *slab = slab_holding(slot);
        if (slab_give((char *)&zone->store.base, &zone->slabs[class].with_spares, slab, slot, size))
            frames_close_slab(&zone->store, &zone->slabs[class], slab);
    }
    if (zone)
        unlock(&zone->mutex);
}

bool zone_just_got_slot(const void *slot) {
    struct zone *zone = switch_zone(NULL, slot);
    bool is_first = slab_spares(slab_holding(slot)) == slot;
    unlock(&zone->mutex);
    return is_first;
}

/* ---- Tagged blocks ---- */

static size_t size_with_header(size_t capacity) {
    return block_for(sizeof(struct header) + capacity);
}

void *zone_take_block(struct zone *zone, size_t capacity, size_t alignment) {
    lock(&zone->mutex);
    char *block = store_take(&zone->store, size_with_header(capacity), alignment);
    unlock(&zone->mutex);
    return block ? seal(block + sizeof(struct header), capacity) : NULL;
}

bool zone_resize_block(void *payload, size_t capacity) {
    struct zone *zone = switch_zone(NULL, payload);
    bool done = store_resize(&zone->store, (char *)header_of(payload), size_with_header(capacity));
    unlock(&zone->mutex);
    if (done)
        seal(payload, capacity);
    return done;
}

static void give_blocks(struct cached *stack) {
    struct zone *zone = NULL;
    while (stack) {
        void *payload = cache_pop(&stack);
        zone = switch_zone(zone, payload);
        store_give(&zone->store, (char *)header_of(payload));
    }
    if (zone)
        unlock(&zone->mutex);
}

void zones_give(struct cached *stack, size_t class) {
    if (class >= 1 && class <= SMALL_CLASSES)
        give_slots(stack, class);
    else
        give_blocks(stack);
}

void zones_give_one(void *payload, size_t class) {
    struct cached *stack = NULL;
    cache_push(&stack, payload);
    zones_give(stack, class);
}

/* ---- The inbox: stacks of tagged blocks that busy threads have handed back whole ---- */

bool zone_post(struct zone *sender, size_t class, struct chain chain) {
    struct zone *zone = zone_at(chain.first);
    if (zone == sender)
        return false;
    lock(&zone->mutex);
    bool fits = zone->inbox.bytes + chain.bytes <= MAX_INBOX &&
                zone->inbox.chains[class].bytes < MAX_INBOX_CHAIN;
    if (fits) {
        zone->inbox.chains[class] = join_chains(chain, zone->inbox.chains[class]);
        zone->inbox.bytes += chain.bytes;
    }
    unlock(&zone->mutex);
    return fits;
}

struct chain zone_collect(struct zone *zone, size_t class) {
    if (zone->inbox.bytes == 0)
        return (struct chain){0};
    lock(&zone->mutex);
    struct chain chain = zone->inbox.chains[class];
    zone->inbox.chains[class] = (struct chain){0};
    zone->inbox.bytes -= chain.bytes;
    unlock(&zone->mutex);
    return chain;
}

static void empty_inbox(struct zone *zone) {
    for (size_t class = SMALL_CLASSES + 1; zone->inbox.bytes > 0 && class <= CLASSES; class ++)
        give_blocks(zone_collect(zone, class).first);
}

/* ---- All zones at once ---- */

void zones_trim(bool all) {
    lock(&roll_mutex);
    for (size_t i = 0; i < zone_count; i++) {
        empty_inbox(&zones[i]);
        lock(&zones[i].mutex);
        if (all || store_has_idle_memory(&zones[i].store))
            store_trim(&zones[i].store);
        unlock(&zones[i].mutex);
    }
    unlock(&roll_mutex);
}

void zones_lock(void) {
    lock(&roll_mutex);
    for (size_t i = 0; i < zone_count; i++)
        lock(&zones[i].mutex);
}

void zones_unlock(void) {
    for (size_t i = 0; i < zone_count; i++)
        unlock(&zones[i].mutex);
    unlock(&roll_mutex);
}

void zones_forget_threads(struct zone *survivor) {
    for (size_t i = 0; i < zone_count; i++)
        zones[i].threads = &zones[i] == survivor;
}
