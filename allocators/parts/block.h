/* Blocks with boundary tags. Only a free block needs a footer, since only a free block is ever
 * merged from above; a bit in the next header says whether there is one.
 *
 *   in use   | size, flags | payload ...                   |
 *   free     | size, flags | next | prev | ...      | size |
 *                          ^ a multiple of ALIGNMENT, as is the size
 */
#ifndef ALLOCATORS_PARTS_BLOCK_H
#define ALLOCATORS_PARTS_BLOCK_H

#include "allocators/parts/bits.h"
#include "allocators/parts/list.h"

struct block {
    size_t header;
    struct link link; /* in a block in use, the payload starts here */
};

enum { IN_USE = 1, AFTER_FREE = 2, FLAGS = IN_USE | AFTER_FREE };
enum { HEADER = sizeof(size_t), MIN_BLOCK = sizeof(struct block) + sizeof(size_t) };

_Static_assert(offsetof(struct block, link) == HEADER, "the payload follows the header");
_Static_assert(MIN_BLOCK % ALIGNMENT == 0, "the least block keeps the next one aligned");

static inline size_t size_of(const struct block *block) {
    return block->header & ~(size_t)FLAGS;
}

static inline bool is_free(const struct block *block) {
    return !(block->header & IN_USE);
}

/* From a payload, or from a link. */
static inline struct block *block_of(void *payload) {
    return (struct block *)((char *)payload - HEADER);
}

static inline void *payload_of(struct block *block) {
    return (char *)block + HEADER;
}

static inline size_t payload_capacity(void *payload) {
    return size_of(block_of(payload)) - HEADER;
}

static inline struct block *block_at(struct block *block, size_t offset) {
    return (struct block *)((char *)block + offset);
}

static inline struct block *next_block(struct block *block) {
    return block_at(block, size_of(block));
}

static inline size_t *footer_before(struct block *block) {
    return (size_t *)block - 1;
}

/* The block before this one if it is free, or else NULL. */
static inline struct block *free_block_before(struct block *block) {
    if (!(block->header & AFTER_FREE))
        return NULL;
    return (struct block *)((char *)block - *footer_before(block));
}

/* The size of the block that holds a payload of `request` bytes. */
static inline size_t block_size_for(size_t request) {
    size_t size = round_up(request + HEADER, ALIGNMENT);
    return size < MIN_BLOCK ? MIN_BLOCK : size;
}

/* The block before must be in use, and the one after must have its header. */
static inline void mark_free(struct block *block, size_t size) {
    struct block *after = block_at(block, size);
    block->header = size;
    *footer_before(after) = size;
    after->header |= AFTER_FREE;
}

static inline void mark_in_use(struct block *block, size_t size) {
    block->header = size | IN_USE | (block->header & AFTER_FREE);
    block_at(block, size)->header &= ~(size_t)AFTER_FREE;
}

#endif
