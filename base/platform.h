/* Calls beyond POSIX that only improve matters. Where one is missing, its function does nothing. */
#ifndef BASE_PLATFORM_H
#define BASE_PLATFORM_H

#include <stdint.h>
#include <sys/types.h>

/* The bytes of RAM, or 0. */
uint64_t platform_memory(void);

/* Has this process killed when its parent dies, even by SIGKILL. */
void platform_die_with_parent(void);

/* How many CPUs this process may use; at least 1. */
unsigned platform_cpu_count(void);

/* The CPU that this process is on, or -1. */
int platform_current_cpu(void);

/* Keeps this process on one CPU. */
void platform_pin_to_cpu(int cpu);

/* Makes this process the parent of each descendant whose own parent ends. */
void platform_adopt_orphans(void);

/* Calls `visit` for each child of this process, adopted or not. */
void platform_each_child(void (*visit)(pid_t child, void *context), void *context);

#endif
