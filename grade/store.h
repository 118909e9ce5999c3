/* Where finished results are kept: the user's cache folder, or else a temporary one.
 *
 * A result is a few files that share a stem. Its keys are written last, so one that was cut short
 * is not found. */
#ifndef GRADE_STORE_H
#define GRADE_STORE_H

#include <stdint.h>

#include "base/error.h"

enum part { PART_JSON, PART_TEXT, PART_HTML, PARTS };

/* The path of one part, to be freed. */
char *part_path(const char *stem, enum part part);

/* The folder, to be freed; NULL on failure. */
char *store_open(bool lasting, struct error *error);

/* The stem for a source under some options. Its next result takes the place of its last. */
char *store_stem(const char *store, const char *source, uint64_t options);

/* For each part, a hash of all that it depends on. */
struct keys {
    uint64_t of[PARTS];
};

bool store_has(const char *stem, enum part part, uint64_t key);

/* Copies a part from one stem to another. If the first lacks it, the second will too. */
bool copy_part(const char *from, const char *to, enum part part, struct error *error);

/* Keeps the JSON and the text, with no key yet. A report is megabytes, and is not kept. */
bool store_put(const char *stem, const char *from, struct error *error);
bool store_seal(const char *stem, struct keys keys, struct error *error);

#endif
