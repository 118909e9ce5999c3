/* Linear probing, at most three quarters full. */
#include "base/map.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/rng.h"

static size_t home_of(const struct map *map, uint64_t key) {
    return (size_t)mix64(key) & (map->capacity - 1);
}

/* The entry that holds `key`, or the unused one where it would go. */
static struct map_entry *probe(const struct map *map, uint64_t key) {
    size_t i = home_of(map, key);
    while (map->entries[i].key && map->entries[i].key != key)
        i = (i + 1) & (map->capacity - 1);
    return &map->entries[i];
}

static void grow(struct map *map) {
    struct map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->entries = xcalloc(map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *probe(map, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

uint64_t *map_find(struct map *map, uint64_t key) {
    if (!key)
        return map->has_zero ? &map->zero_value : NULL;
    struct map_entry *entry = map->capacity ? probe(map, key) : NULL;
    return entry && entry->key ? &entry->value : NULL;
}

uint64_t *map_at(struct map *map, uint64_t key) {
    uint64_t *value = map_find(map, key);
    if (value)
        return value;
    if (++map->count > map->capacity / 4 * 3)
        grow(map);
    if (!key) {
        map->has_zero = true;
        map->zero_value = 0;
        return &map->zero_value;
    }
    struct map_entry *entry = probe(map, key);
    *entry = (struct map_entry){.key = key};
    return &entry->value;
}

void map_remove(struct map *map, uint64_t key) {
    if (!map_find(map, key))
        return;
    map->count--;
    if (!key) {
        map->has_zero = false;
        return;
    }
    /* Later entries of the run move back over the hole, unless that is before their home. */
    size_t mask = map->capacity - 1;
    size_t hole = (size_t)(probe(map, key) - map->entries);
    for (size_t i = (hole + 1) & mask; map->entries[i].key; i = (i + 1) & mask) {
        if (((i - home_of(map, map->entries[i].key)) & mask) >= ((i - hole) & mask)) {
            map->entries[hole] = map->entries[i];
            hole = i;
        }
    }
    map->entries[hole].key = 0;
}

void map_free(struct map *map) {
    free(map->entries);
    *map = (struct map){0};
}
