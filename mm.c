/* mm.c: an implicit free list with boundary tags. This is the file to improve, or to replace.
 *
 * The heap is a row of blocks with no gaps. Each block begins and ends with the same one-word tag,
 * which holds its size and whether it is in use:
 *
 *            | header | payload ...               | footer |
 *                     ^ a multiple of MM_ALIGNMENT, as is the size of the whole block
 *
 * The header leads to the next block, and the footer lets that block find this one. That is the
 * whole list: a free block holds no links. Two lone tags of size 0, marked as in use, spare the
 * first and last blocks from being special cases:
 *
 *   | padding | prologue | block | block | ... | block | epilogue |
 *   ^ mem_heap_lo()                                               ^ the break
 *
 * malloc takes the first free block that fits and splits off what it does not need. If none fits,
 * the heap grows by just what is missing. free merges a block with its free neighbours at once,
 * so no two free blocks ever touch.
 *
 * The weakness of the design is the search, which must step over blocks in use. "Searching" below
 * shortens that walk; a list of the free blocks alone would do away with it. */
#include <stdint.h>
#include <string.h>

#include "memlib.h"
#include "mm.h"

/* ---- Blocks ---- */

typedef size_t tag; /* a block's size, whose low bits are always 0, plus IN_USE or FREE */

struct block {
    tag header;
    char payload[];
};

enum { FREE = 0, IN_USE = 1 };
enum { OVERHEAD = 2 * sizeof(tag), MIN_BLOCK = 2 * MM_ALIGNMENT };

/* No sum of sizes below this can overflow, or look negative to mem_sbrk. */
#define MAX_REQUEST ((size_t)INTPTR_MAX - MIN_BLOCK)

_Static_assert(2 * sizeof(tag) <= MM_ALIGNMENT, "an empty heap holds the prologue and epilogue");

static size_t size_in(tag word) {
    return word & ~(tag)IN_USE;
}

static size_t size_of(const struct block *block) {
    return size_in(block->header);
}

static bool is_free(const struct block *block) {
    return !(block->header & IN_USE);
}

static struct block *block_of(void *payload) {
    return (struct block *)((char *)payload - sizeof(tag));
}

static struct block *next_block(struct block *block) {
    return (struct block *)((char *)block + size_of(block));
}

static tag *footer_before(struct block *block) {
    return (tag *)block - 1;
}

/* The block before this one if it is free, or else NULL. */
static struct block *free_block_before(struct block *block) {
    tag footer = *footer_before(block);
    return footer & IN_USE ? NULL : (struct block *)((char *)block - size_in(footer));
}

static struct block *first_block(void) {
    return block_of((char *)mem_heap_lo() + MM_ALIGNMENT);
}

static struct block *epilogue(void) {
    return block_of((char *)mem_heap_hi() + 1);
}

static void set_tags(struct block *block, size_t size, tag state) {
    block->header = size | state;
    *footer_before(next_block(block)) = size | state;
}

/* The size of the block that holds a payload of `request` bytes. */
static size_t block_size_for(size_t request) {
    return (request + OVERHEAD + MM_ALIGNMENT - 1) / MM_ALIGNMENT * MM_ALIGNMENT;
}

/* ---- Searching ----
 *
 * Sizes fall into classes, one for each power of two, and each class keeps a bookmark below which
 * there is nothing for it. First fit starts there, and not at the bottom of the heap.
 *
 * Even so, one free near the bottom could cost a walk over the whole heap, time after time. So a
 * class runs up a debt of one for each step, and pays off one for each byte that it is asked for.
 * While in debt it carries on from where it last stopped (next fit) and does not go back. */

enum { CLASSES = 12 };

static struct search {
    struct block *lowest; /* no free block of this class, or a larger one, lies below this */
    struct block *rover;  /* where the last search stopped */
    size_t debt;
} searches[CLASSES];

/* The least size in a class. The last class has no greatest. */
static size_t class_floor(size_t c) {
    return (size_t)MIN_BLOCK << c;
}

static size_t class_of(size_t size) {
    size_t c = 0;
    while (c + 1 < CLASSES && size >= class_floor(c + 1))
        c++;
    return c;
}

/* The first free block of at least `size` bytes from `block` on, or else the epilogue. */
static struct block *walk(struct block *block, size_t size, size_t *steps) {
    size_t count = 0;
    for (; size_of(block) > 0 && !(is_free(block) && size_of(block) >= size); count++)
        block = next_block(block);
    *steps += count;
    return block;
}

static struct block *find_fit(size_t size, bool ignore_debt) {
    size_t c = class_of(size);
    struct search *search = &searches[c];
    if (search->debt <= size || ignore_debt) {
        search->debt = 0;
        search->lowest = walk(search->lowest, class_floor(c), &search->debt);
        search->rover = search->lowest;
    } else {
        search->debt -= size;
    }
    search->rover = walk(search->rover, size, &search->debt);
    return is_free(search->rover) ? search->rover : NULL;
}

/* Call this when a block has been freed or has swallowed a neighbour. No bookmark may be left in
 * the middle of it, nor above it if it is of use to that class. */
static void move_bookmarks(struct block *block) {
    struct block *end = next_block(block);
    size_t room = is_free(block) ? size_of(block) : 0;
    for (size_t c = 0; c < CLASSES; c++) {
        struct search *search = &searches[c];
        if (search->lowest > block && (search->lowest < end || room >= class_floor(c)))
            search->lowest = block;
        if (search->rover > block && search->rover <= end)
            search->rover = block;
    }
}

/* ---- Merging, splitting and growing ---- */

/* Frees a block and merges it with whichever neighbours are free. Returns the merged block.
 *
 *   | free | block | free |   becomes   | free                |
 */
static struct block *release(struct block *block) {
    struct block *before = free_block_before(block);
    struct block *after = next_block(block);
    size_t size = size_of(block);
    if (is_free(after))
        size += size_of(after);
    if (before) {
        size += size_of(before);
        block = before;
    }
    set_tags(block, size, FREE);
    move_bookmarks(block);
    return block;
}

/* Puts the first `size` bytes of a block to use. Returns the rest, now a free block, or NULL if
 * it was too small to stand alone.
 *
 *   | block               |   becomes   | in use | free       |
 */
static struct block *place(struct block *block, size_t size) {
    size_t spare = size_of(block) - size;
    if (spare < MIN_BLOCK) {
        set_tags(block, size_of(block), IN_USE);
        return NULL;
    }
    set_tags(block, size, IN_USE);
    set_tags(next_block(block), spare, FREE);
    return next_block(block);
}

/* Makes the heap end in a free block of at least `size` bytes, and returns that block or NULL. */
static struct block *grow_heap(size_t size) {
    struct block *fresh = epilogue(); /* the old epilogue becomes the header of the new space */
    struct block *last = free_block_before(fresh);
    if (last && size_of(last) >= size)
        return last;
    size_t missing = size - (last ? size_of(last) : 0);
    if (mem_sbrk((intptr_t)missing) == (void *)-1)
        return NULL;
    set_tags(fresh, missing, IN_USE);
    next_block(fresh)->header = IN_USE;
    return release(fresh);
}

/* Tries to make a block in use at least `size` bytes long without moving it: it swallows the free
 * block after it, and at the top of the heap that one can be made to measure. */
static bool grow_in_place(struct block *block, size_t size) {
    struct block *after = next_block(block);
    size_t missing = size - size_of(block);
    size_t room = is_free(after) ? size_of(after) : 0;
    bool at_top = size_of(is_free(after) ? next_block(after) : after) == 0;
    if (room < missing && !(at_top && grow_heap(missing)))
        return false;
    set_tags(block, size_of(block) + size_of(after), IN_USE);
    move_bookmarks(block);
    return true;
}

/* ---- The interface: see mm.h ---- */

int mm_init(void) {
    if (mem_sbrk(MM_ALIGNMENT) == (void *)-1)
        return -1;
    *footer_before(epilogue()) = IN_USE; /* the prologue */
    epilogue()->header = IN_USE;
    for (size_t c = 0; c < CLASSES; c++)
        searches[c] = (struct search){.lowest = first_block(), .rover = first_block()};
    return 0;
}

void *mm_malloc(size_t size) {
    if (size == 0 || size > MAX_REQUEST)
        return NULL;
    size_t needed = block_size_for(size);
    struct block *block = find_fit(needed, false);
    if (!block)
        block = grow_heap(needed);
    if (!block)
        block = find_fit(needed, true); /* memory has run out, so any walk is worth it */
    if (!block)
        return NULL;
    place(block, needed);
    return block->payload;
}

void mm_free(void *payload) {
    if (payload)
        release(block_of(payload));
}

void *mm_realloc(void *payload, size_t size) {
    if (!payload)
        return mm_malloc(size);
    if (size == 0) {
        mm_free(payload);
        return NULL;
    }
    if (size > MAX_REQUEST)
        return NULL;
    struct block *block = block_of(payload);
    size_t needed = block_size_for(size);
    if (needed <= size_of(block) || grow_in_place(block, needed)) {
        struct block *rest = place(block, needed);
        if (rest)
            release(rest);
        return payload;
    }
    void *moved = mm_malloc(size);
    if (moved) {
        memcpy(moved, payload, size_of(block) - OVERHEAD);
        mm_free(payload);
    }
    return moved;
}

void *mm_calloc(size_t count, size_t size) {
    if (size > 0 && count > SIZE_MAX / size)
        return NULL;
    void *payload = mm_malloc(count * size);
    return payload ? memset(payload, 0, count * size) : NULL;
}

/* ---- The heap checker ---- */

/* The size is checked first, so that a damaged one is never followed out of the heap. */
static const char *check_block(struct block *block, const struct block *end) {
    size_t size = size_of(block);
    if (size < MIN_BLOCK || size % MM_ALIGNMENT != 0)
        return "a block's size is too small, or not a multiple of the alignment";
    if (size > (size_t)((const char *)end - (const char *)block))
        return "a block runs past the end of the heap";
    if (*footer_before(next_block(block)) != block->header)
        return "a block's header and footer differ";
    if (is_free(block) && free_block_before(block))
        return "two free blocks touch, and should have been merged";
    if (is_free(block) && block < searches[class_of(size)].lowest)
        return "a free block lies below the bookmark of its class";
    return NULL;
}

static size_t bookmarks_at(const struct block *block) {
    size_t count = 0;
    for (size_t c = 0; c < CLASSES; c++)
        count += (size_t)(searches[c].lowest == block) + (searches[c].rover == block);
    return count;
}

const char *mm_checkheap(void) {
    struct block *end = epilogue();
    if (*footer_before(first_block()) != IN_USE)
        return "the prologue has been overwritten";
    if (end->header != IN_USE)
        return "the epilogue has been overwritten";
    size_t bookmarks = bookmarks_at(end);
    for (struct block *block = first_block(); block != end; block = next_block(block)) {
        const char *fault = check_block(block, end);
        if (fault)
            return fault;
        bookmarks += bookmarks_at(block);
    }
    return bookmarks == 2 * CLASSES ? NULL : "a bookmark is not at the start of a block";
}
