/* Linked with a user's file, to give it a descriptor. The driver's -D options say what the file
 * defines and what its lab asked of it; without them, this is the glue for our own mm.h. */
#include <stdbool.h>
#include <stddef.h>

#include "allocators/descriptor.h"

#ifndef MM_INIT_TYPE
#define MM_INIT_TYPE int
#define MM_LAB_SYMBOL mlab_lab_malloclab
#define MM_HAS_REALLOC
#define MM_HAS_CALLOC
#define MM_CHECK_TYPE const char *
#define MM_CHECK_PARAMETER void
#define MM_CHECK_ARGUMENT
#endif

#pragma GCC visibility push(hidden)
MM_INIT_TYPE mm_init(void);
void *mm_malloc(size_t size);
void mm_free(void *payload);
void *mm_realloc(void *payload, size_t size);
void *mm_calloc(size_t count, size_t size);
#ifdef MM_CHECK_TYPE
MM_CHECK_TYPE mm_checkheap(MM_CHECK_PARAMETER);
#endif
#pragma GCC visibility pop

static bool init(void) {
    MM_INIT_TYPE result = mm_init();
    return _Generic(result, bool : result, default : (int)result >= 0);
}

#ifndef MM_CHECK_TYPE
#define check NULL
#else
/* The 2009-15 lab gave an int no meaning. What the checker says of the first, empty heap is taken
 * to mean sound, unless it is negative. */
static const char *check(void) {
#if defined MM_CHECK_VOID
    mm_checkheap(MM_CHECK_ARGUMENT);
    return NULL;
#elif defined MM_CHECK_BOOL
    return mm_checkheap(MM_CHECK_ARGUMENT) ? NULL : "it returned false";
#elif defined MM_CHECK_INT
    static int mlab_sound = -1;
    int result = mm_checkheap(MM_CHECK_ARGUMENT);
    mlab_sound = mlab_sound < 0 ? result > 0 : mlab_sound;
    return result >= 0 && (result > 0) == mlab_sound ? NULL : "it returned an error code";
#else
    return mm_checkheap(MM_CHECK_ARGUMENT);
#endif
}
#endif

/* The guards keep from the file the calls that its lab never made. */
#ifdef MM_GUARD_ZERO
static void *guarded_malloc(size_t size) {
    return size ? mm_malloc(size) : NULL;
}
#else
#define guarded_malloc mm_malloc
#endif

#ifdef MM_GUARD_NULL
static void guarded_free(void *payload) {
    if (payload)
        mm_free(payload);
}
#else
#define guarded_free mm_free
#endif

#ifndef MM_HAS_REALLOC
#define mm_realloc NULL
#define guarded_realloc NULL
#elif defined MM_GUARD_NULL
static void *guarded_realloc(void *payload, size_t size) {
    if (payload && size == 0) {
        mm_free(payload);
        return NULL;
    }
    return payload ? mm_realloc(payload, size) : guarded_malloc(size);
}
#elif defined MM_GUARD_ZERO
static void *guarded_realloc(void *payload, size_t size) {
    return payload || size ? mm_realloc(payload, size) : NULL;
}
#else
#define guarded_realloc mm_realloc
#endif

#ifndef MM_HAS_CALLOC
#define mm_calloc NULL
#endif

#pragma GCC visibility push(default)
const char MM_LAB_SYMBOL = 0; /* its name tells the driver which lab a built module is for */
const struct allocator mlab_guarded = {
    "mm", "", init, guarded_malloc, guarded_free, guarded_realloc, mm_calloc, check};
const struct allocator mlab_unguarded = {"mm",    "",         init,      mm_malloc,
                                         mm_free, mm_realloc, mm_calloc, check};
#pragma GCC visibility pop
