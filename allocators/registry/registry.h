/* The built-in allocators, by number and by name. */
#ifndef ALLOCATORS_REGISTRY_H
#define ALLOCATORS_REGISTRY_H

#include "allocators/allocator.h"

/* NULL past the last. */
const struct allocator *builtin_at(size_t index);

/* By its whole name, or the first policy of a family by the part before the colon; else NULL. */
const struct allocator *builtin_named(const char *name);

#endif
