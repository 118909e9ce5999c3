/* What an allocator did during a replay, one step at a time. See observe.h. */
#ifndef DRIVER_EVENT_H
#define DRIVER_EVENT_H

#include <stdint.h>

#define NO_OP UINT32_MAX    /* as an op's index: mm_init, or no op at all */
#define NO_OFFSET INT64_MIN /* as a heap offset: NULL */

enum event_kind {
    EVENT_LOAD,  /* the allocator read `size` bytes of the heap at `offset` */
    EVENT_STORE, /* or wrote them; a memcpy is one load and one store, however long */
    EVENT_GROWN, /* the heap is now `size` bytes; comes before the op's EVENT_DONE */
    EVENT_DONE,  /* the op returned: its block now has `size` bytes at `offset`, or NO_OFFSET */
};

/* Offsets count from the start of the heap. A library has none, so its offsets are addresses. */
struct event {
    int64_t offset;
    uint64_t size;
    uint32_t op;
    uint32_t kind;
};

#endif
