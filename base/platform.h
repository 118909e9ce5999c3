/* Calls beyond POSIX that only improve matters. Where one is missing, its function does nothing. */
#ifndef BASE_PLATFORM_H
#define BASE_PLATFORM_H

#include <stdint.h>

/* The bytes of RAM, or 0. */
uint64_t platform_memory(void);

/* Has this process killed when its parent dies, even by SIGKILL. */
void platform_die_with_parent(void);

/* The CPU that this process is on, or -1. */
int platform_current_cpu(void);

/* Keeps this process on one CPU. */
void platform_pin_to_cpu(int cpu);

#endif
