/* How much free memory to keep from the system. It starts at nothing, and grows by whatever was
 * given back only to be needed again: a program that works in rounds stops paying for page faults,
 * and one that has finished with its memory gives it up. */
#ifndef PRELOAD_MALLOC_PATIENCE_H
#define PRELOAD_MALLOC_PATIENCE_H

#include "preload/malloc/system.h"

/* It is at most BASE_PATIENCE, and a share of all that was ever needed again, up to MAX_PATIENCE.
 */
enum { BASE_PATIENCE = 32 * MIB, PATIENCE_SHARE = 8, MAX_PATIENCE = 256 * MIB };

struct patience {
    size_t returned;  /* given back, and not yet needed again */
    size_t regretted; /* given back, and needed again */
};

static inline size_t patience_bytes(const struct patience *patience) {
    return smaller(patience->regretted, BASE_PATIENCE + patience->regretted / PATIENCE_SHARE);
}

static inline void patience_note_return(struct patience *patience, size_t bytes) {
    patience->returned = smaller(patience->returned + bytes, MAX_PATIENCE);
}

static inline void patience_note_growth(struct patience *patience, size_t bytes) {
    size_t most = (size_t)(MAX_PATIENCE - BASE_PATIENCE) * PATIENCE_SHARE;
    size_t again = smaller(bytes, patience->returned);
    patience->returned -= again;
    patience->regretted = smaller(patience->regretted + again, most);
}

#endif
