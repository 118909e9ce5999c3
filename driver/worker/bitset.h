/* A set of numbers, a bit for each, that costs memory only where members have been. */
#ifndef DRIVER_WORKER_BITSET_H
#define DRIVER_WORKER_BITSET_H

#include <stdbool.h>
#include <stdint.h>

/* A zeroed struct is empty. Each call takes the `count` numbers from `first` on. */
struct bitset {
    struct bitset_chunk *chunks;
};

bool bitset_any(struct bitset *set, uint64_t first, uint64_t count);
uint64_t bitset_add(struct bitset *set, uint64_t first, uint64_t count); /* how many were new */
void bitset_remove(struct bitset *set, uint64_t first, uint64_t count);

#endif
