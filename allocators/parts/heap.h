/* A heap of tagged blocks: splitting, merging, growing and checking. No two free blocks touch.
 *
 *   | padding | block | block | ... | block | epilogue: a header of size 0, in use |
 *
 * How free blocks are found again is up to the file that includes this one. It defines track and
 * untrack, and hears through them of every free block that comes or goes. */
#ifndef ALLOCATORS_PARTS_HEAP_H
#define ALLOCATORS_PARTS_HEAP_H

#include "allocators/parts/block.h"

static void track(struct block *block);   /* its tags have just been written */
static void untrack(struct block *block); /* its tags are about to change */

static inline struct block *first_block(void) {
    return block_of((char *)mem_heap_lo() + ALIGNMENT);
}

static inline struct block *epilogue(void) {
    return block_of((char *)mem_heap_hi() + 1);
}

static inline bool is_epilogue(const struct block *block) {
    return size_of(block) == 0;
}

static inline bool start_heap(void) {
    if (!raise_break(ALIGNMENT))
        return false;
    epilogue()->header = IN_USE;
    return true;
}

/* ---- Splitting and merging ---- */

/* Makes `room` bytes, which lie before a block in use, into a block in use and perhaps a free one.
 *
 *   | room                |   becomes   | size     | free     |
 */
static inline void carve(struct block *block, size_t room, size_t size) {
    if (room - size < MIN_BLOCK) {
        mark_in_use(block, room);
        return;
    }
    block->header = size | IN_USE | (block->header & AFTER_FREE);
    struct block *rest = block_at(block, size);
    mark_free(rest, room - size);
    track(rest);
}

/* Puts the first `size` bytes of a free block to use, and returns the payload. */
static inline void *take_front(struct block *block, size_t size) {
    untrack(block);
    carve(block, size_of(block), size);
    return payload_of(block);
}

/* The same with its last `size` bytes.
 *
 *   | free                |   becomes   | free     | size     |
 */
static inline void *take_back(struct block *block, size_t size) {
    size_t spare = size_of(block) - size;
    if (spare < MIN_BLOCK)
        return take_front(block, size);
    struct block *taken = block_at(block, spare);
    untrack(block);
    taken->header = IN_USE;
    mark_in_use(taken, size);
    mark_free(block, spare);
    track(block);
    return payload_of(taken);
}

/* free: the block merges with whichever neighbours are free.
 *
 *   | free | block | free |   becomes   | free                |
 */
static inline void free_and_merge(void *payload) {
    if (!payload)
        return;
    struct block *block = block_of(payload);
    struct block *before = free_block_before(block), *after = next_block(block);
    size_t size = size_of(block);
    if (is_free(after)) {
        untrack(after);
        size += size_of(after);
    }
    if (before) {
        untrack(before);
        size += size_of(before);
        block = before;
    }
    mark_free(block, size);
    track(block);
}

/* ---- Growing ---- */

static inline bool raise_epilogue(struct block *end, size_t bytes) {
    if (!raise_break(bytes))
        return false;
    block_at(end, bytes)->header = IN_USE;
    return true;
}

/* Makes the heap end in a free block of at least `size` bytes, and returns that block or NULL. */
static inline struct block *grow_heap(size_t size) {
    struct block *end = epilogue(), *last = free_block_before(end);
    size_t room = last ? size_of(last) : 0;
    if (room >= size)
        return last;
    if (!raise_epilogue(end, size - room))
        return NULL;
    if (last)
        untrack(last);
    struct block *block = last ? last : end;
    mark_free(block, size);
    track(block);
    return block;
}

/* Shrinks a block, or grows it into the free block after it and, at the top, past the break. */
static inline bool resize_in_place(void *payload, size_t request) {
    struct block *block = block_of(payload), *after = next_block(block);
    struct block *end = is_free(after) ? next_block(after) : after;
    size_t room = (size_t)((char *)end - (char *)block), size = block_size_for(request);
    if (room < size) {
        if (!is_epilogue(end) || !raise_epilogue(end, size - room))
            return false;
        room = size;
    }
    if (is_free(after))
        untrack(after);
    carve(block, room, size);
    return true;
}

/* ---- Checking ---- */

/* The size is checked first, so that a damaged one is never followed out of the heap. */
static inline const char *check_block(struct block *block, const struct block *end) {
    size_t size = size_of(block);
    if (size % ALIGNMENT != 0 || size < MIN_BLOCK)
        return "a block's size is too small, or not a multiple of the alignment";
    if (size > (size_t)((const char *)end - (const char *)block))
        return "a block runs past the end of the heap";
    struct block *after = next_block(block);
    if (is_free(block) != ((after->header & AFTER_FREE) != 0))
        return "a header is wrong about whether the block before it is free";
    if (is_free(block) && *footer_before(after) != size)
        return "a free block's header and footer differ";
    if (is_free(block) && is_free(after))
        return "two free blocks touch, and should have been merged";
    return NULL;
}

/* Checks every tag, and tallies the free blocks. */
static inline const char *check_blocks(struct tally *free_blocks) {
    struct block *end = epilogue();
    if (is_free(end) || !is_epilogue(end))
        return "the epilogue has been overwritten";
    if (first_block()->header & AFTER_FREE)
        return "the first block claims to follow a free one";
    for (struct block *block = first_block(); block != end; block = next_block(block)) {
        const char *fault = check_block(block, end);
        if (fault)
            return fault;
        if (is_free(block))
            tally_add(free_blocks, &block->link);
    }
    return NULL;
}

/* Whether a link found on a list, and so known to be in the heap, has a free block's header. */
static inline bool is_link_of_free_block(struct link *link) {
    return (void *)link != mem_heap_lo() && is_free(block_of(link));
}

#endif
