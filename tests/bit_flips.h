/* Damage of any kind, for a heap checker to survive. */
#ifndef TESTS_BIT_FLIPS_H
#define TESTS_BIT_FLIPS_H

#include "allocators/descriptor.h"
#include "base/rng.h"
#include "memlib.h"

/* Flips one bit in each byte of the heap in turn, and counts how often the checker objects. */
static inline size_t count_flips_noticed(const struct allocator *allocator, struct rng *random) {
    size_t faults = 0;
    uint8_t *heap = mem_heap_lo();
    for (size_t i = 0; i < mem_heapsize(); i++) {
        uint8_t flip = (uint8_t)(1U << rng_below(random, 8));
        heap[i] ^= flip;
        faults += allocator->check() != NULL;
        heap[i] ^= flip;
    }
    return faults;
}

#endif
