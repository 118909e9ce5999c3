/* Large blocks, each in a mapping of its own, whose first page holds its header. They grow by
 * moving pages, never bytes. A few freed mappings are kept for reuse, as patience allows. */
#ifndef PRELOAD_MALLOC_MAPPINGS_H
#define PRELOAD_MALLOC_MAPPINGS_H

#include "preload/malloc/system.h"

/* Sizes and alignments are at most this, so that no sum overflows. */
#define MAX_REQUEST (SIZE_MAX / 2 - 64 * (size_t)MIB)

extern INTERNAL pthread_mutex_t mappings_mutex;

/* These return NULL if there is no memory. */
void *mapping_take(size_t request, size_t alignment, bool zeroed);
void *mapping_resize(void *payload, size_t request);

void mapping_give(void *payload);

/* Unmaps those that were kept. */
void mappings_trim(void);

#endif
