/* Physical memory, and the choice of a page to evict. Frames are numbered in order of first use.
 *
 * LRU, clock and FIFO share one ring, with the hand at the oldest frame. They differ in what a
 * use does: it moves the frame behind the hand, sets the accessed bit, or does nothing. Optimal
 * replacement keeps a heap, with the page that is needed last on top. */
#ifndef MODELS_VM_FRAMES_H
#define MODELS_VM_FRAMES_H

#include "models/vm/table.h"

#define VM_NEVER UINT32_MAX /* as the time of a page's next use */

struct vm_frame {
    uint32_t page;
    uint32_t before, after;   /* in the ring */
    uint32_t place, next_use; /* in the heap */
};

struct vm_frames {
    enum vm_policy policy;
    struct vm_frame *items;
    uint32_t *heap;
    uint32_t count, hand;
};

uint32_t vm_frames_add(struct vm_frames *frames);
uint32_t vm_frames_choose_victim(struct vm_frames *frames, struct page *pages);
void vm_frames_use(struct vm_frames *frames, uint32_t frame, uint32_t next_use);
void vm_frames_free(struct vm_frames *frames);

#endif
