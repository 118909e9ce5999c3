/* Physical memory, and the choice of a page to evict. Frames are numbered in order of first use.
 *
 * LRU, clock and FIFO share one ring, with the hand at the oldest frame. They differ in what a
 * use does: it moves the frame behind the hand, sets the accessed bit, or does nothing. Optimal
 * replacement keeps a heap, with the page that is needed last on top. */
#ifndef MODELS_VM_FRAMES_H
#define MODELS_VM_FRAMES_H

#include "models/vm/table.h"

#define VM_NEVER UINT32_MAX /* as the time of a page's next use */

struct frame {
    uint32_t page;
    uint32_t before, after;   /* in the ring */
    uint32_t place, next_use; /* in the heap */
};

struct frames {
    enum vm_policy policy;
    struct frame *items;
    uint32_t *heap;
    uint32_t count, hand;
};

uint32_t frames_add(struct frames *frames);
uint32_t frames_choose_victim(struct frames *frames, struct page *pages);
void frames_use(struct frames *frames, uint32_t frame, uint32_t next_use);
void frames_free(struct frames *frames);

#endif
