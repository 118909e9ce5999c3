/* The built-in allocators' tables.
 *
 * Each allocators/NAME.c exports `const struct allocator NAME_allocators[]`, one entry for each
 * of its policies and a zeroed entry last. The build finds the files, and registry/ lists what
 * they hold. */
#ifndef ALLOCATORS_ALLOCATOR_H
#define ALLOCATORS_ALLOCATOR_H

#include "allocators/descriptor.h"

#define ALLOCATOR_FILE(name) extern const struct allocator name##_allocators[];
#include "build/gen/allocators.h"
#undef ALLOCATOR_FILE

#endif
