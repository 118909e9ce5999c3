/* Bit tricks for size classes, and for sets of up to 64 of them held in one word. */
#ifndef ALLOCATORS_PARTS_BITS_H
#define ALLOCATORS_PARTS_BITS_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t bit(size_t index) {
    return UINT64_C(1) << index;
}

/* The bits at `index` and above it; then the bits above it alone. */
static inline uint64_t bits_from(uint64_t bits, size_t index) {
    return bits & (UINT64_MAX << index);
}

static inline uint64_t bits_above(uint64_t bits, size_t index) {
    return bits_from(bits, index) & ~bit(index);
}

/* These two need a word that is not 0. */
static inline size_t lowest_bit(uint64_t bits) {
    return (unsigned)__builtin_ctzll(bits);
}

static inline size_t floor_log2(uint64_t number) {
    return (unsigned)__builtin_clzll(number) ^ 63;
}

static inline size_t round_up(size_t size, size_t power_of_two) {
    return (size + power_of_two - 1) & ~(power_of_two - 1);
}

#endif
