/* The edges of blocks, recorded in boundary tags. A block is known by the address of its payload.
 *
 *   in use   | label, size, flags | payload ...              |
 *   free     |        size, flags | next | prev | ... | size |
 *                                 ^ a multiple of 16
 *
 * Each field is one word. The label is a byte for the owner's use, which is 0 in a block that has
 * just been taken or resized. marks.h is the other way to record edges: see arena.h. */
#ifndef ALLOCATORS_TUNED_TAGS_H
#define ALLOCATORS_TUNED_TAGS_H

#include "allocators/tuned/common.h"

typedef uint64_t word; /* a count of bytes, shifted right by WORD_SHIFT */

enum { WORD_SHIFT = 0, TAG = sizeof(word), MIN_BLOCK = 4 * TAG, LABEL_SHIFT = 56 };
enum { IS_FREE = 1, AFTER_FREE = 2, FLAGS = IS_FREE | AFTER_FREE };

struct edges {
    char none; /* tags need no state */
};

HOT word *tag_of(char *block) {
    return (word *)block - 1;
}

HOT word *footer_before(char *block) {
    return (word *)block - 2;
}

HOT size_t size_of(char *block) {
    return (size_t)(*tag_of(block) & (bit(LABEL_SHIFT) - 1 - FLAGS));
}

HOT size_t label_of(char *block) {
    return (size_t)(*tag_of(block) >> LABEL_SHIFT);
}

HOT void add_label(char *block, size_t label) {
    *tag_of(block) |= (word)label << LABEL_SHIFT;
}

/* The size of the least block that holds a request. */
HOT size_t block_for(size_t request) {
    return larger(round_up(request + TAG, GRANULE), MIN_BLOCK);
}

/* Cuts a labelled block from the front of one that is in use and has no label. */
HOT void split_labelled(char *block, size_t size, size_t label) {
    word tag = *tag_of(block);
    *tag_of(block + size) = (tag & ~(word)FLAGS) - size;
    *tag_of(block) = (word)label << LABEL_SHIFT | size | (tag & AFTER_FREE);
}

/* ---- For the arena ---- */

/* A block may have more than was asked for, when the rest was too little to split off. */
HOT size_t used_size(char *block, size_t asked) {
    (void)asked;
    return size_of(block);
}

HOT size_t free_size(char *block) {
    return (size_t)(*tag_of(block) & ~(word)FLAGS);
}

HOT bool is_free(const struct edges *edges, char *block) {
    (void)edges;
    return *tag_of(block) & IS_FREE;
}

HOT bool is_after_free(const struct edges *edges, char *block) {
    (void)edges;
    return *tag_of(block) & AFTER_FREE;
}

HOT size_t free_size_before(char *block) {
    return (size_t)*footer_before(block);
}

HOT void mark_used(struct edges *edges, char *block, size_t size) {
    (void)edges;
    *tag_of(block) = size;
}

HOT void mark_resized(struct edges *edges, char *block, size_t size) {
    (void)edges;
    *tag_of(block) = size | (*tag_of(block) & AFTER_FREE);
}

HOT void mark_free(struct edges *edges, char *block, size_t size) {
    (void)edges;
    *tag_of(block) = size | IS_FREE;
    *footer_before(block + size) = size;
    *tag_of(block + size) |= AFTER_FREE;
}

HOT void mark_after_used(struct edges *edges, char *block) {
    (void)edges;
    *tag_of(block) &= ~(word)AFTER_FREE;
}

HOT bool can_mark(const struct edges *edges, const char *block) {
    (void)edges, (void)block;
    return true;
}

#endif
