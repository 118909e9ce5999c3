#include "preload/malloc/footprint.h"

#include <stdatomic.h>

#include "preload/malloc/mappings.h"
#include "preload/malloc/zones.h"

/* The ceiling rises in steps of at least this, and this share of itself. */
enum { MIN_STEP = 256 * KIB, STEP_SHARE = 128 };

/* It also rises by this share of what was given back, so that a program that keeps moving between
 * two needs soon has room for both. */
enum { REGRET_SHARE = 4 };

static atomic_size_t footprint, ceiling;

void footprint_add(size_t bytes) {
    footprint += bytes;
}

void footprint_subtract(size_t bytes) {
    footprint -= bytes;
}

bool footprint_is_over_ceiling(void) {
    return footprint > ceiling;
}

/* Threads may race here. At worst they trim twice, or set a ceiling that is a little off. */
void footprint_restrain(void) {
    size_t before = footprint, old = ceiling;
    mappings_trim();
    zones_trim(false);
    size_t after = footprint, returned = before - smaller(before, after);
    ceiling = larger(old + returned / REGRET_SHARE, after + MIN_STEP + after / STEP_SHARE);
}
