/* Size classes for a cache: one for each multiple of 16 up to 512 bytes, then 16 for each doubling
 * up to 32 KiB. Rounding a request up to its class wastes under a sixteenth.
 *
 *   class    1   2  ...   32   33   34  ...    48    49  ...    128
 *   size    16  32  ...  512  544  576  ...  1024  1088  ...  32768
 *
 * Both directions are constant tables, since a load is quicker than the arithmetic. */
#ifndef ALLOCATORS_TUNED_CLASSES_H
#define ALLOCATORS_TUNED_CLASSES_H

#include "allocators/tuned/common.h"

enum { STEPS = 16, CLASSES = 128, MAX_CLASS_SIZE = 32768 };

#define EACH_4(f, i) f(i), f((i) + 1), f((i) + 2), f((i) + 3)
#define EACH_16(f, i) EACH_4(f, i), EACH_4(f, (i) + 4), EACH_4(f, (i) + 8), EACH_4(f, (i) + 12)
#define EACH_64(f, i)                                                                              \
    EACH_16(f, i), EACH_16(f, (i) + 16), EACH_16(f, (i) + 32), EACH_16(f, (i) + 48)
#define EACH_256(f, i)                                                                             \
    EACH_64(f, i), EACH_64(f, (i) + 64), EACH_64(f, (i) + 128), EACH_64(f, (i) + 192)
#define EACH_1024(f, i)                                                                            \
    EACH_256(f, i), EACH_256(f, (i) + 256), EACH_256(f, (i) + 512), EACH_256(f, (i) + 768)

/* Both count from 0: the class of i + 1 granules, and the size of class i + 1. */
#define DOUBLINGS(i)                                                                               \
    (((i) >= 32) + ((i) >= 64) + ((i) >= 128) + ((i) >= 256) + ((i) >= 512) + ((i) >= 1024))
#define CLASS_AT(i) (DOUBLINGS(i) * STEPS + ((i) >> DOUBLINGS(i)) + 1)
#define SIZE_AT(i)                                                                                 \
    ((i) < STEPS ? ((i) + 1) * GRANULE : ((i) % STEPS + STEPS + 1) * (GRANULE / 2) << (i) / STEPS)

static const uint8_t CLASS_BY_GRANULES[] = {1, EACH_1024(CLASS_AT, 0), EACH_1024(CLASS_AT, 1024)};
static const size_t CLASS_SIZES[] = {0, EACH_64(SIZE_AT, 0), EACH_64(SIZE_AT, 64)};

/* The least class that holds a request of at most MAX_CLASS_SIZE. */
HOT size_t class_holding(size_t request) {
    return CLASS_BY_GRANULES[(request + GRANULE - 1) / GRANULE];
}

HOT size_t class_size(size_t class) {
    return CLASS_SIZES[class];
}

#endif
