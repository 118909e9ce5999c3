/* The mm.h that a user's file is compiled with, whichever lab it was written for. The labs differ
 * in the types of mm_init and mm_checkheap, so the driver passes in those that the file uses. */
#ifndef MODULE_MM_H
#define MODULE_MM_H

#ifdef MM_OWN_HEADER
#include_next "mm.h"
#else

#include <stdio.h>

typedef struct {
    char *teamname, *name1, *id1, *name2, *id2;
} team_t;

#ifdef MM_OURS
#include "../../../mm.h"
#elif !defined MM_PROBING

#ifdef MM_WITH_BOOL
#include <stdbool.h>
#include <stdint.h>
#endif
#ifdef MM_WITH_ALIGNMENT
enum { MM_ALIGNMENT = 16 };
#endif
#ifdef MM_WITH_TEAM
extern team_t team;
#endif

MM_INIT_TYPE mm_init(void);
void *mm_malloc(size_t size);
void mm_free(void *payload);
void *mm_realloc(void *payload, size_t size);
#ifdef MM_HAS_CALLOC
void *mm_calloc(size_t count, size_t size);
#endif
#ifdef MM_CHECK_TYPE
MM_CHECK_TYPE mm_checkheap(MM_CHECK_PARAMETER);
#endif

#endif
#endif
#endif
