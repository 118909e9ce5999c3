/* How much free memory to keep from the system. It starts at nothing, and grows by whatever was
 * given back only to be needed again: a program that works in rounds stops paying for page faults,
 * and one that has finished with its memory gives it up. */
#ifndef PRELOAD_MALLOC_PATIENCE_H
#define PRELOAD_MALLOC_PATIENCE_H

#include "preload/malloc/system.h"

enum { MAX_PATIENCE = 64 * MIB };

struct patience {
    size_t bytes;
    size_t returned; /* given back, and not yet needed again */
};

static inline void patience_note_return(struct patience *patience, size_t bytes) {
    patience->returned = smaller(patience->returned + bytes, MAX_PATIENCE);
}

static inline void patience_note_growth(struct patience *patience, size_t bytes) {
    size_t regretted = smaller(bytes, patience->returned);
    patience->returned -= regretted;
    patience->bytes = smaller(patience->bytes + regretted, MAX_PATIENCE);
}

#endif
