/* Where a heap's bytes went. It works for any block layout, from the places of payloads alone. */
#ifndef DRIVER_SPACE_H
#define DRIVER_SPACE_H

#include "driver/settings.h"
#include "driver/subject.h"
#include "trace/trace.h"

/* A gap between payloads that is smaller than this could hold no block of its own. */
enum { SMALLEST_HOLE = 48 };

/* The four parts add up to the heap. */
struct space {
    bool known;
    uint32_t op; /* the account is of the heap after this op */
    uint64_t heap, live, overhead, holes, top;
    uint64_t hole_count;

    /* A request that grew the heap, or failed to, while a gap with room for it stood free. */
    uint32_t missed_op; /* or NO_OP */
    uint64_t gap_offset, gap_size;
};

/* Counts the bytes between two payloads, or above the last, towards the part that they belong to.
 */
void space_add_gap(struct space *space, uint64_t start, uint64_t end, bool at_top);

/* Replays the trace, and accounts for the heap when it last grew, or just before `failed_op` if
 * that is not NO_OP. */
struct space space_account(struct subject *subject, const struct trace *trace,
                           const struct settings *settings, uint32_t failed_op);

#endif
