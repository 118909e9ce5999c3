/* The bytes that a payload is filled with. They differ by seed and by position, and each has its
 * top bit set: none is zero, and no eight of them make a usable pointer or size. */
#ifndef DRIVER_WORKER_PATTERN_H
#define DRIVER_WORKER_PATTERN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

uint8_t pattern_byte(uint64_t seed, size_t position);
void pattern_fill(char *payload, uint64_t seed, size_t from, size_t to);
bool pattern_holds(const char *payload, uint64_t seed, size_t size);

#endif
