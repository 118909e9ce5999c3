/* The memlib.h that a user's file is compiled with: ours, and Penn State's names for it. */
#include "../../../memlib.h"

#ifdef MM_PENN_STATE
#define mm_sbrk mem_sbrk
#define mm_heap_lo mem_heap_lo
#define mm_heap_hi mem_heap_hi
#define mm_heapsize mem_heapsize
#define mm_pagesize mem_pagesize
#define mm_memcpy mem_memcpy
#define mm_memset mem_memset
#endif
