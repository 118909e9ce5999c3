/* A hash table from any 64-bit key to a 64-bit value. A zeroed struct is an empty table. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct map_entry {
    uint64_t key; /* 0 marks an unused entry, so that key is kept apart */
    uint64_t value;
};

struct map {
    struct map_entry *entries;
    size_t capacity, count;
    bool has_zero;
    uint64_t zero_value;
};

/* Each returns where the key's value is, until the table next changes. map_find gives NULL for
 * an absent key, and map_at adds it with the value 0. */
uint64_t *map_find(struct map *map, uint64_t key);
uint64_t *map_at(struct map *map, uint64_t key);

void map_remove(struct map *map, uint64_t key);
void map_free(struct map *map);

#endif
