/* Hashes of all that a result depends on, so that a stale one is never used again. */
#ifndef GRADE_FINGERPRINT_H
#define GRADE_FINGERPRINT_H

#include "driver/result.h"

uint64_t fingerprint_text(uint64_t hash, const char *text);
uint64_t fingerprint_file(uint64_t hash, const char *path); /* which may be absent */
uint64_t fingerprint_suite(uint64_t hash, const struct suite *suite);

/* Folds in the driver, the compiler and its settings. Fails if the compiler does not run. */
bool fingerprint_tools(uint64_t *hash, struct error *error);

/* Folds in a source and each file that it includes, as far as its text tells. Returns false if
 * that is not far enough, as with an #include of a macro. */
bool fingerprint_source(uint64_t *hash, const char *source);

#endif
