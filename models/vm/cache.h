/* A set-associative cache with LRU replacement. It serves as TLB, L1 and L2. Each set is kept in
 * order of use, the latest first. */
#ifndef MODELS_VM_CACHE_H
#define MODELS_VM_CACHE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

struct way {
    uint64_t tag;   /* the key plus 1, or 0 if empty */
    uint32_t value; /* a TLB's page, or whether a line is dirty */
};

struct cache {
    struct way *sets;
    uint64_t set_mask, ways;
};

static inline struct cache cache_make(uint64_t entries, uint64_t ways) {
    return (struct cache){xcalloc((size_t)entries, sizeof(struct way)), entries / ways - 1, ways};
}

static inline struct way *cache_set(const struct cache *cache, uint64_t key) {
    return cache->sets + (key & cache->set_mask) * cache->ways;
}

/* Looks, and changes nothing. */
static inline struct way *cache_find(const struct cache *cache, uint64_t key) {
    struct way *set = cache_set(cache, key);
    for (struct way *way = set; way < set + cache->ways && way->tag; way++)
        if (way->tag == key + 1)
            return way;
    return NULL;
}

/* Brings the key to the front of its set, and returns whether it was there. If not, its value is
 * 0, and *evicted is what fell off the end. */
static inline bool cache_use(struct cache *cache, uint64_t key, struct way *evicted) {
    struct way *set = cache_set(cache, key), carried = {key + 1, 0};
    if (set->tag == key + 1)
        return true;
    for (struct way *way = set, *end = set + cache->ways; way < end && carried.tag; way++) {
        struct way displaced = *way;
        *way = carried;
        carried = displaced;
        if (carried.tag == key + 1) {
            set->value = carried.value;
            return true;
        }
    }
    *evicted = carried;
    return false;
}

/* Returns the key's value, or 0 if it was absent. */
static inline uint32_t cache_remove(struct cache *cache, uint64_t key) {
    struct way *way = cache_find(cache, key), *last = cache_set(cache, key) + cache->ways - 1;
    if (!way)
        return 0;
    uint32_t value = way->value;
    for (; way < last && way[1].tag; way++)
        way[0] = way[1];
    *way = (struct way){0};
    return value;
}

#endif
