/* The heap model: one region of memory, handed out from the bottom up by mem_sbrk. */
#ifndef MEMLIB_H
#define MEMLIB_H

#include <stddef.h>
#include <stdint.h>
#include <unistd.h>

/* Grows the heap by `increment` bytes and returns the first of them, or (void *)-1 when the
 * increment is negative or too large. The new bytes hold anything. mem_sbrk(0) is the break. */
void *mem_sbrk(intptr_t increment);

void *mem_heap_lo(void); /* the first byte of the heap, which starts a page */
void *mem_heap_hi(void); /* the last byte of the heap */
size_t mem_heapsize(void);
size_t mem_pagesize(void);

/* The copying calls of the labs from 2016 on. `length` is at most 8 for the last two. */
void *mem_memcpy(void *to, const void *from, size_t length);
void *mem_memset(void *to, int byte, size_t length);
uint64_t mem_read(const void *address, size_t length);
void mem_write(void *address, uint64_t value, size_t length);

/* ---- The rest is for the driver. An allocator has no use for it. ---- */

#define MEM_DEFAULT_LIMIT ((size_t)1 << (sizeof(size_t) > 4 ? 32 : 30))

/* This many bytes before the heap and after its limit exist, so that near misses can be seen. */
#define MEM_MARGIN ((size_t)4096)

/* Replaces the heap with an empty one that can grow to `limit` bytes. Returns 0, or -1 when the
 * system has no room. Only pages that are touched cost memory. */
int mem_init_limit(size_t limit);

void mem_init(void); /* the same with the default limit; on failure every mem_sbrk is refused */
void mem_init_over(void *start, size_t limit); /* the same in pages that the caller owns */
void mem_deinit(void);
void mem_reset_brk(void);
size_t mem_limit(void);

/* Has `observer` called before each mem_sbrk takes effect or is refused. NULL turns that off. */
void mem_observe(void (*observer)(intptr_t increment));

#endif
