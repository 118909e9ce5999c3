/* Size classes for a cache: one for each multiple of 16 up to 512 bytes, then 16 for each doubling.
 * Rounding a request up to its class wastes under a sixteenth.
 *
 *   class    1   2  ...   32   33   34  ...    48    49  ...
 *   size    16  32  ...  512  544  576  ...  1024  1088  ...
 */
#ifndef ALLOCATORS_TUNED_CLASSES_H
#define ALLOCATORS_TUNED_CLASSES_H

#include "allocators/tuned/tags.h"

enum { STEP_BITS = 4, STEPS = 1 << STEP_BITS };

/* The largest class whose size is at most `bytes`. */
HOT size_t class_within(size_t bytes) {
    size_t shift = floor_log2(bytes | (size_t)STEPS * GRANULE) - STEP_BITS;
    return (shift - 4) * STEPS + (bytes >> shift);
}

/* The least class that holds a request, which is not 0. */
HOT size_t class_holding(size_t request) {
    return class_within(request - 1) + 1;
}

HOT size_t class_size(size_t class) {
    size_t doublings = larger(class / STEPS, 1) - 1;
    return (class - doublings * STEPS) * GRANULE << doublings;
}

#endif
