/* Seeded fuzzing: feeds a parser damaged copies of a good input. */
#ifndef TESTS_MUTATE_H
#define TESTS_MUTATE_H

#include <stdbool.h>
#include <stddef.h>

/* Calls `parse` on `rounds` mutations of the sample, each followed by a NUL and in memory of
 * exactly that size. `parse` checks what must hold either way, and returns whether it accepted
 * the input. The test fails unless the sample is accepted and some mutation is refused.
 * FUZZ_SCALE=N in the environment runs N times the rounds, and FUZZ_SEED changes the seed. */
void fuzz(const void *sample, size_t length, unsigned rounds,
          bool (*parse)(const char *bytes, size_t length));

#endif
