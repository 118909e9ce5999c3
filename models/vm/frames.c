#include "models/vm/frames.h"

#include <stdlib.h>

#include "base/memory.h"

static void link_behind_hand(struct vm_frames *frames, uint32_t frame) {
    struct vm_frame *items = frames->items;
    uint32_t newest = items[frames->hand].before;
    items[frame].before = newest;
    items[frame].after = frames->hand;
    items[newest].after = items[frames->hand].before = frame;
}

static uint32_t advance_hand(struct vm_frames *frames) {
    uint32_t passed = frames->hand;
    frames->hand = frames->items[passed].after;
    return passed;
}

static void make_newest(struct vm_frames *frames, uint32_t frame) {
    struct vm_frame *items = frames->items;
    if (frame == frames->hand) {
        advance_hand(frames);
    } else if (items[frame].after != frames->hand) {
        items[items[frame].before].after = items[frame].after;
        items[items[frame].after].before = items[frame].before;
        link_behind_hand(frames, frame);
    }
}

static uint32_t next_use_at(const struct vm_frames *frames, uint32_t place) {
    return frames->items[frames->heap[place]].next_use;
}

/* Moves the frame at `from` to `to`, and returns the place that it left. */
static uint32_t move(struct vm_frames *frames, uint32_t from, uint32_t to) {
    frames->heap[to] = frames->heap[from];
    frames->items[frames->heap[to]].place = to;
    return from;
}

static void reschedule(struct vm_frames *frames, uint32_t frame, uint32_t next_use) {
    uint32_t place = frames->items[frame].place;
    while (place > 0 && next_use_at(frames, (place - 1) / 2) < next_use)
        place = move(frames, (place - 1) / 2, place);
    for (uint32_t child; (child = 2 * place + 1) < frames->count;) {
        child += child + 1 < frames->count &&
                 next_use_at(frames, child + 1) > next_use_at(frames, child);
        if (next_use_at(frames, child) <= next_use)
            break;
        place = move(frames, child, place);
    }
    frames->heap[place] = frame;
    frames->items[frame].place = place;
    frames->items[frame].next_use = next_use;
}

uint32_t vm_frames_add(struct vm_frames *frames) {
    uint32_t frame = frames->count;
    frames->heap = xgrow(frames->heap, frame, sizeof *frames->heap);
    frames->heap[frame] = frame;
    PUSH(frames->items, frames->count, (struct vm_frame){.place = frame});
    link_behind_hand(frames, frame);
    return frame;
}

uint32_t vm_frames_choose_victim(struct vm_frames *frames, struct page *pages) {
    if (frames->policy == VM_OPTIMAL)
        return frames->heap[0];
    while (frames->policy == VM_CLOCK && pages[frames->items[frames->hand].page].accessed)
        pages[frames->items[advance_hand(frames)].page].accessed = false;
    return advance_hand(frames);
}

void vm_frames_use(struct vm_frames *frames, uint32_t frame, uint32_t next_use) {
    if (frames->policy == VM_LRU)
        make_newest(frames, frame);
    else if (frames->policy == VM_OPTIMAL)
        reschedule(frames, frame, next_use);
}

void vm_frames_free(struct vm_frames *frames) {
    free(frames->items);
    free(frames->heap);
}
