#include "preload/malloc/frames.h"

#include "allocators/tuned/classes.h"

/* SLAB_PRICE is the time that a slab takes to open and close, as so many bytes of waste. */
enum { MAX_SLAB_FRAMES = 8, SLAB_PRICE = 96 };

_Static_assert(MAX_SLAB_FRAMES *FRAME <= -INT16_MIN, "a slab's fields can span it");

/* Small slabs lose more at their ends, and large ones in the half-used last slab of their class.
 * This finds the least sum of the two, for a class that has `held` frames. */
static size_t frames_for_slab(size_t held, size_t slot_size) {
    size_t best = 1, least = SIZE_MAX;
    for (size_t frames = 1; frames <= MAX_SLAB_FRAMES && frames * FRAME / 2 < least; frames++) {
        size_t end = (frames * FRAME - SLAB_END) % slot_size + SLAB_END + SLAB_PRICE;
        size_t loss = held * end / frames + frames * FRAME / 2;
        best = loss < least ? frames : best;
        least = smaller(loss, least);
    }
    return best;
}

struct chain frames_open_slab(struct store *store, struct slabs *slabs, size_t class) {
    size_t frames = frames_for_slab(slabs->frames, class_size(class));
    char *block = store_take_frames(store, frames * FRAME);
    if (!block)
        return (struct chain){0};
    frames = size_of(block) / FRAME;
    slabs->frames += frames;
    for (size_t i = 0; i < frames; i++)
        *frame_at(block + i * FRAME) = (struct frame){(uint8_t) class, (uint8_t)(frames - 1 - i)};
    size_t room = frames * FRAME - SLAB_END;
    return slab_open((struct slab *)(block + room), block, room, class_size(class));
}

void frames_close_slab(struct store *store, struct slabs *slabs, struct slab *slab) {
    size_t frames = round_up((size_t)slab->all + SLAB_END, FRAME) / FRAME;
    char *block = (char *)slab + SLAB_END - frames * FRAME;
    for (size_t i = 0; i < frames; i++)
        *frame_at(block + i * FRAME) = (struct frame){0};
    slabs->frames -= frames;
    store_give(store, block);
}
