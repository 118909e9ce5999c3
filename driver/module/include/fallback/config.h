/* For a file that includes its handout's config.h and comes without it. */
#ifndef ALIGNMENT
#define ALIGNMENT MM_LAB_ALIGNMENT
#endif
#ifndef MAX_HEAP
#define MAX_HEAP (MM_LAB_HEAP_MIB * (1 << 20))
#endif
