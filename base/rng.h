/* Seeded random numbers that are the same on every platform: Steele, Lea and Flood's SplitMix64. */
#ifndef BASE_RNG_H
#define BASE_RNG_H

#include <stddef.h>
#include <stdint.h>

struct rng {
    uint64_t state; /* any seed will do */
};

/* Scrambles a number, one to one. It also serves as a hash. */
static inline uint64_t mix64(uint64_t x) {
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

/* Folds bytes into a hash. It is not cryptographic. */
static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length) {
    for (size_t i = 0; i < length; i++)
        hash = mix64(hash + 1 + ((const unsigned char *)bytes)[i]);
    return hash;
}

static inline uint64_t rng_next(struct rng *rng) {
    return mix64(rng->state += UINT64_C(0x9e3779b97f4a7c15));
}

/* From 0 to bound - 1. */
static inline uint64_t rng_below(struct rng *rng, uint64_t bound) {
    return rng_next(rng) % bound;
}

/* From low to high, both included. */
static inline uint64_t rng_between(struct rng *rng, uint64_t low, uint64_t high) {
    return low + rng_below(rng, high - low + 1);
}

#endif
