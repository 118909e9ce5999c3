/* The heap model. See memlib.h.
 *
 *   region      start             brk                    start + limit
 *   | margin    | the heap so far | not handed out yet   | margin |
 */
#define _DEFAULT_SOURCE /* MAP_ANONYMOUS, MAP_NORESERVE */
#include "memlib.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifndef MAP_NORESERVE
#define MAP_NORESERVE 0
#endif

static struct model {
    char *start;
    size_t size;
    size_t limit;
    void (*observer)(intptr_t increment);
    char *region;
    size_t region_size;
    bool mapped;
} heap;

/* malloc refuses a region larger than RAM. mmap can reserve the addresses alone. */
static bool reserve(size_t size) {
    heap.region_size = size;
    heap.region = malloc(size);
    if (heap.region)
        return true;
    void *region = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    heap.mapped = region != MAP_FAILED;
    heap.region = heap.mapped ? region : NULL;
    return heap.mapped;
}

int mem_init_limit(size_t limit) {
    size_t page = mem_pagesize();
    size_t extra = 2 * MEM_MARGIN + page;
    mem_deinit();
    if (limit > SIZE_MAX - extra || !reserve(limit + extra))
        return -1;
    char *first = heap.region + MEM_MARGIN;
    heap.start = first + (page - (uintptr_t)first % page) % page;
    heap.limit = limit;
    return 0;
}

void mem_init_over(void *start, size_t limit) {
    mem_deinit();
    heap.start = start;
    heap.limit = limit;
}

void mem_init(void) {
    (void)mem_init_limit(MEM_DEFAULT_LIMIT);
}

void mem_deinit(void) {
    if (heap.mapped)
        munmap(heap.region, heap.region_size);
    else
        free(heap.region);
    heap = (struct model){0};
}

void mem_reset_brk(void) {
    heap.size = 0;
}

void mem_observe(void (*observer)(intptr_t increment)) {
    heap.observer = observer;
}

void *mem_sbrk(intptr_t increment) {
    if (heap.observer)
        heap.observer(increment);
    if (increment < 0 || (size_t)increment > heap.limit - heap.size)
        return (void *)-1;
    char *old_break = heap.start + heap.size;
    heap.size += (size_t)increment;
    return old_break;
}

void *mem_heap_lo(void) {
    return heap.start;
}

void *mem_heap_hi(void) {
    return heap.start + heap.size - 1;
}

size_t mem_heapsize(void) {
    return heap.size;
}

size_t mem_limit(void) {
    return heap.limit;
}

size_t mem_pagesize(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

/* Overlap is allowed, which costs nothing and spares a realloc that slides a block down. */
void *mem_memcpy(void *to, const void *from, size_t length) {
    return memmove(to, from, length);
}

void *mem_memset(void *to, int byte, size_t length) {
    return memset(to, byte, length);
}

uint64_t mem_read(const void *address, size_t length) {
    uint64_t value = 0;
    memcpy(&value, address, length < sizeof value ? length : sizeof value);
    return value;
}

void mem_write(void *address, uint64_t value, size_t length) {
    memcpy(address, &value, length < sizeof value ? length : sizeof value);
}
