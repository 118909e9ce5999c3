/* The edges of blocks, recorded in a map with one bit for each granule, so that a payload needs no
 * tag. A block in use has at least two granules, and that makes one bit enough:
 *
 *   in use   1 0 0 0 0 0     it ends at the next 1
 *   free     1 1 ? ? ? 1     it holds  | next | prev | size | ... | size |
 *
 * So a block is free if the bit after its first is set, and follows a free block if the bit before
 * its first is set. A free block of one granule is a lone 1: the next block's first bit serves as
 * its second.
 *
 * Of a block above MAX_PLAIN bytes only the two ends are marked, which bounds the work. Its owner
 * has to remember its size. If it is the last block, its far end may lie beyond the map.
 *
 * tags.h is the other way to record edges: see arena.h. */
#ifndef ALLOCATORS_TUNED_MARKS_H
#define ALLOCATORS_TUNED_MARKS_H

#include "allocators/tuned/common.h"

typedef uint32_t word; /* a count of bytes, shifted right by WORD_SHIFT: so up to 64 GiB */

enum { WORD_SHIFT = 4, TAG = 0, MIN_BLOCK = GRANULE, MIN_USED = 2 * GRANULE };
enum {
    WINDOW = 57,
    ROW_BYTES = 64 * GRANULE,
    MAX_PLAIN = 4096,
    PLAIN_ROWS = MAX_PLAIN / ROW_BYTES + 1
};

struct edges {
    char *base;
    uint64_t *rows; /* of 64 bits, the lowest first */
    size_t row_count;
};

HOT size_t granule_of(const struct edges *edges, const char *place) {
    return (size_t)(place - edges->base) / GRANULE;
}

HOT bool is_marked(const struct edges *edges, size_t granule) {
    return edges->rows[granule / 64] >> granule % 64 & 1;
}

HOT void set_mark(struct edges *edges, size_t granule) {
    edges->rows[granule / 64] |= bit(granule % 64);
}

HOT void clear_mark(struct edges *edges, size_t granule) {
    edges->rows[granule / 64] &= ~bit(granule % 64);
}

/* The marks from this place on: WINDOW of them or more, and then zeros. */
HOT uint64_t marks_from(const struct edges *edges, const char *place) {
    size_t granule = granule_of(edges, place);
    if (__BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__) {
        const uint64_t *row = &edges->rows[granule / 64];
        return row[0] >> granule % 64 | row[1] << 1 << (63 - granule % 64);
    }
    uint64_t marks;
    memcpy(&marks, (const char *)edges->rows + granule / 8, sizeof marks);
    return marks >> granule % 8;
}

/* The start of the block that a place is in, which must be less than 64 granules back. */
HOT char *block_around(const struct edges *edges, char *place) {
    size_t granule = granule_of(edges, place), shift = granule % 64;
    const uint64_t *row = &edges->rows[granule / 64];
    uint64_t marks = row[0] << (63 - shift) | row[granule < 64 ? 0 : -1] >> 1 >> shift;
    return place - (63 - floor_log2(marks | 1)) * GRANULE;
}

/* The size of a block in use. Anything above MAX_PLAIN means only that it is larger than that. */
HOT size_t plain_size(const struct edges *edges, const char *block) {
    size_t first = granule_of(edges, block), row = first / 64;
    uint64_t marks = edges->rows[row] & (UINT64_MAX - 1) << first % 64;
    while (!marks) {
        if (++row == first / 64 + PLAIN_ROWS)
            return SIZE_MAX;
        marks = edges->rows[row];
    }
    return (row * 64 + lowest_bit(marks) - first) * GRANULE;
}

/* ---- For the arena ---- */

HOT size_t used_size(char *block, size_t asked) {
    (void)block;
    return asked;
}

HOT size_t free_size(char *block) {
    return (size_t)((word *)block)[2] << WORD_SHIFT;
}

HOT bool is_free(const struct edges *edges, char *block) {
    return is_marked(edges, granule_of(edges, block) + 1);
}

HOT bool is_after_free(const struct edges *edges, char *block) {
    return is_marked(edges, granule_of(edges, block) - 1);
}

HOT size_t free_size_before(char *block) {
    return (size_t)((word *)block)[-1] << WORD_SHIFT;
}

/* It also marks the start of whatever follows. */
HOT void mark_used(struct edges *edges, char *block, size_t size) {
    size_t first = granule_of(edges, block), end = first + size / GRANULE;
    size_t row = first / 64, last = end / 64;
    uint64_t *rows = edges->rows;
    uint64_t marks = (rows[row] & (bit(first % 64) - 1)) | bit(first % 64);
    if (row < last) {
        size_t stop = smaller(last, row + PLAIN_ROWS);
        do {
            rows[row] = marks;
            marks = 0;
            __asm__("" : "+r"(marks)); /* keeps these few stores from becoming a call to memset */
        } while (++row < stop);
        if (stop < last && last <= edges->row_count)
            rows[last - 1] = 0;
        if (last >= edges->row_count)
            return;
    }
    rows[last] = marks | (rows[last] >> end % 64 | 1) << end % 64;
}

HOT void mark_resized(struct edges *edges, char *block, size_t size) {
    mark_used(edges, block, size);
}

HOT void mark_free(struct edges *edges, char *block, size_t size) {
    size_t first = granule_of(edges, block);
    set_mark(edges, first + 1);
    set_mark(edges, first + size / GRANULE - 1);
    ((word *)block)[2] = ((word *)(block + size))[-1] = (word)(size >> WORD_SHIFT);
}

HOT void mark_after_used(struct edges *edges, char *block) {
    (void)edges, (void)block; /* mark_used has seen to it */
}

/* The rows that the map needs if a block is to start here. */
HOT size_t rows_for(const struct edges *edges, const char *block) {
    return granule_of(edges, block) / 64 + PLAIN_ROWS + 1;
}

/* How far from here blocks may start, if one may start here. */
HOT size_t markable_from(const struct edges *edges, const char *block) {
    return (edges->row_count - PLAIN_ROWS) * ROW_BYTES - (size_t)(block - edges->base);
}

HOT bool can_mark(const struct edges *edges, const char *block) {
    return rows_for(edges, block) <= edges->row_count;
}

#endif
