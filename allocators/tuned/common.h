/* The unit of allocation, and hints for the compiler. */
#ifndef ALLOCATORS_TUNED_COMMON_H
#define ALLOCATORS_TUNED_COMMON_H

#include <stdbool.h>
#include <string.h>

#include "allocators/parts/bits.h"

#define HOT static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline, unused))
#define ENTRY_POINT static __attribute__((aligned(64))) /* starts a cache line */
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

enum { GRANULE = 16 };

HOT size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

HOT size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

#endif
