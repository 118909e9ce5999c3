/* 64 classes of block size: one for each multiple of 16 below 256 bytes, then four for each
 * doubling, and the last for everything from 896 KiB up.
 *
 *   class    2   3  ...   15   16   17   18   19   20   21  ...
 *   from    32  48  ...  240  256  320  384  448  512  640  ...
 */
#ifndef ALLOCATORS_PARTS_CLASSES_H
#define ALLOCATORS_PARTS_CLASSES_H

#include "allocators/parts/bits.h"
#include "allocators/parts/contract.h"

enum { CLASSES = 64, EXACT_CLASSES = 16, EXACT_LIMIT = EXACT_CLASSES * ALIGNMENT };

static inline size_t class_of(size_t size) {
    if (size < EXACT_LIMIT)
        return size / ALIGNMENT;
    size_t doublings = floor_log2(size / EXACT_LIMIT);
    size_t quarter = (size >> doublings) / (EXACT_LIMIT / 4) - 4;
    size_t c = EXACT_CLASSES + 4 * doublings + quarter;
    return c < CLASSES ? c : CLASSES - 1;
}

/* The least size in a class. */
static inline size_t class_floor(size_t c) {
    if (c < EXACT_CLASSES)
        return c * ALIGNMENT;
    size_t doublings = (c - EXACT_CLASSES) / 4, quarter = (c - EXACT_CLASSES) % 4;
    return (4 + quarter) * (EXACT_LIMIT / 4) << doublings;
}

#endif
