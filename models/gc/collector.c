/* The collector keeps whatever was reachable when the cycle began, and whatever was allocated
 * since. Cycles run back to back, so an object that dies in one is freed by the end of the next.
 *
 *   | struct gc | header, roots | header, payload | header, payload | ...      break
 *
 * A block keeps its size class for ever, and the heap grows by one block only when that class
 * has none free. The roots are the fields of one object, so they too are scanned a few at a time,
 * and no step of a cycle takes more than constant time. */
#include "models/gc/collector.h"

#include <assert.h>
#include <stdalign.h>

#include "base/number.h"
#include "memlib.h"

/* The two marks swap meanings when a cycle begins, which unmarks every object at once. */
enum state { MARK_EVEN, MARK_ODD, FREE };

struct block {
    alignas(GC_HEADER) struct block *next; /* on a free list, or on the grey list */
    uint32_t pointers;
    uint8_t size_class;
    uint8_t state;
};

static_assert(sizeof(struct block) == GC_HEADER, "payloads are aligned to 16 bytes");

struct gc {
    struct block *free[GC_CLASSES];
    struct block *grey;      /* marked, with fields still to scan */
    void **scan, **scan_end; /* what is left of the object being scanned */
    char *sweep, *sweep_end; /* what is left of the blocks that existed when the cycle began */
    uint32_t work;
    struct gc_stats stats;
    struct block roots; /* last, since the fields follow it */
};

static void **fields_of(struct block *block) {
    return (void **)((char *)block + GC_HEADER);
}

static uint8_t current_mark(const struct gc *gc) {
    return gc->stats.cycles % 2 ? MARK_ODD : MARK_EVEN;
}

static void push(struct block **list, struct block *block) {
    block->next = *list;
    *list = block;
}

static struct block *pop(struct block **list) {
    struct block *block = *list;
    *list = block->next;
    return block;
}

static void *grow_heap(uint64_t bytes) {
    void *start = bytes <= INTPTR_MAX ? mem_sbrk((intptr_t)bytes) : (void *)-1;
    return start == (void *)-1 ? NULL : start;
}

/* ---- Collecting ---- */

static void shade(struct gc *gc, void *object) {
    struct block *block = object ? (struct block *)object - 1 : NULL;
    if (!block || block->state == current_mark(gc))
        return;
    block->state = current_mark(gc);
    if (block->pointers)
        push(&gc->grey, block);
}

static void begin_cycle(struct gc *gc) {
    gc->sweep = (char *)gc + gc->stats.metadata;
    gc->sweep_end = mem_sbrk(0);
    gc->scan = gc_roots(gc);
    gc->scan_end = gc->scan + gc->roots.pointers;
}

/* Returns false if no field is left to scan. */
static bool scan_field(struct gc *gc) {
    if (gc->scan == gc->scan_end) {
        if (!gc->grey)
            return false;
        struct block *block = pop(&gc->grey);
        gc->scan = fields_of(block);
        gc->scan_end = gc->scan + block->pointers;
    }
    shade(gc, *gc->scan++);
    return true;
}

static void sweep_block(struct gc *gc) {
    struct block *block = (struct block *)gc->sweep;
    gc->sweep += gc_block_size(block->size_class);
    if (block->state == FREE || block->state == current_mark(gc))
        return;
    block->state = FREE;
    push(&gc->free[block->size_class], block);
    gc->stats.occupied -= gc_block_size(block->size_class);
}

static bool cycle_done(const struct gc *gc) {
    return gc->scan == gc->scan_end && !gc->grey && gc->sweep == gc->sweep_end;
}

void gc_step(struct gc *gc) {
    uint32_t done = 0;
    for (; done < gc->work && !cycle_done(gc); done++)
        if (!scan_field(gc))
            sweep_block(gc);
    gc->stats.longest_step = max_u64(gc->stats.longest_step, done);
    if (cycle_done(gc)) {
        gc->stats.cycles++;
        begin_cycle(gc);
    }
}

/* The pointer that is overwritten may be the last path to an object that the program has copied
 * into a field already scanned. Once marking is over, every object in reach is marked, and this
 * does nothing. */
void gc_write(struct gc *gc, void **field, void *value) {
    shade(gc, *field);
    *field = value;
}

/* ---- Allocating ---- */

static void *clear_fields(struct block *block) {
    void **fields = fields_of(block);
    for (uint32_t i = 0; i < block->pointers; i++)
        fields[i] = NULL;
    return fields;
}

struct gc *gc_create(uint32_t roots, uint32_t work) {
    uint64_t padding = -(uintptr_t)mem_sbrk(0) % GC_HEADER;
    uint64_t size = round_up_u64(sizeof(struct gc) + (uint64_t)roots * sizeof(void *), GC_HEADER);
    char *start = grow_heap(padding + size);
    if (!start)
        return NULL;
    struct gc *gc = (struct gc *)(start + padding);
    *gc = (struct gc){.work = work, .stats.metadata = size, .roots.pointers = roots};
    clear_fields(&gc->roots);
    begin_cycle(gc);
    return gc;
}

unsigned gc_class_of(size_t size) {
    unsigned size_class = 0;
    while (((size_t)GC_SMALLEST << size_class) < size)
        size_class++;
    return size_class;
}

void *gc_alloc(struct gc *gc, size_t size, uint32_t pointers) {
    if (size > GC_LARGEST || pointers > size / sizeof(void *))
        return NULL;
    gc_step(gc);
    unsigned size_class = gc_class_of(size);
    struct block **list = &gc->free[size_class];
    struct block *block = *list ? pop(list) : grow_heap(gc_block_size(size_class));
    if (!block)
        return NULL;
    *block = (struct block){
        .pointers = pointers, .size_class = (uint8_t)size_class, .state = current_mark(gc)};
    gc->stats.occupied += gc_block_size(size_class);
    return clear_fields(block);
}

void **gc_roots(struct gc *gc) {
    return fields_of(&gc->roots);
}

struct gc_stats gc_stats(const struct gc *gc) {
    return gc->stats;
}

bool gc_is_free(const void *object) {
    return ((const struct block *)object - 1)->state == FREE;
}
