/* Blocks with boundary tags. A block is known by the address of its payload.
 *
 *   in use   | tag | payload ...                    |
 *   free     | tag | next | prev | ...       | size |
 *                  ^ a multiple of 16
 *
 * Each field is one word. A file that defines NARROW_WORDS before it includes this one gets words
 * of 32 bits, which describe 16 GiB. */
#ifndef ALLOCATORS_TUNED_TAGS_H
#define ALLOCATORS_TUNED_TAGS_H

#include <stdbool.h>

#include "allocators/parts/bits.h"

#define HOT static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline, unused))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* A word holds a count of bytes, shifted right by WORD_SHIFT. */
#ifdef NARROW_WORDS
typedef uint32_t word;
enum { WORD_SHIFT = 2 };
#else
typedef uint64_t word;
enum { WORD_SHIFT = 0 };
#endif

enum { GRANULE = 16, TAG = sizeof(word), MIN_BLOCK = 4 * TAG };
enum { IS_FREE = 1, AFTER_FREE = 2, FLAGS = IS_FREE | AFTER_FREE };

_Static_assert(MIN_BLOCK % GRANULE == 0, "the least block keeps its neighbour aligned");
_Static_assert((GRANULE >> WORD_SHIFT) > FLAGS, "a size leaves room for the flags");

HOT size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

HOT size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

HOT word to_word(size_t bytes) {
    return (word)(bytes >> WORD_SHIFT);
}

HOT size_t to_bytes(word value) {
    return (size_t)value << WORD_SHIFT;
}

HOT word *tag_of(char *block) {
    return (word *)block - 1;
}

/* The copy of its size that the free block before this one ends with. */
HOT word *footer_before(char *block) {
    return (word *)block - 2;
}

HOT size_t size_of(char *block) {
    return to_bytes(*tag_of(block) & ~(word)FLAGS);
}

HOT bool is_free(char *block) {
    return *tag_of(block) & IS_FREE;
}

HOT bool is_after_free(char *block) {
    return *tag_of(block) & AFTER_FREE;
}

/* The size of the free block that ends at this one, or 0. */
HOT size_t room_before(char *block) {
    return is_after_free(block) ? to_bytes(*footer_before(block)) : 0;
}

HOT void set_size(char *block, size_t size) {
    *tag_of(block) = to_word(size) | (*tag_of(block) & AFTER_FREE);
}

HOT void mark_free(char *block, size_t size) {
    *tag_of(block) = to_word(size) | IS_FREE;
    *footer_before(block + size) = to_word(size);
}

/* The size of the least block that holds a request. */
HOT size_t block_for(size_t request) {
    return larger(round_up(request + TAG, GRANULE), MIN_BLOCK);
}

#endif
