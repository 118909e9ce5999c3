/* Reads a text file line by line, as editors save it: LF, CRLF or CR, with or without a
 * byte-order mark or a final newline. Memory stays fixed, whatever the file holds. */
#ifndef BASE_LINES_H
#define BASE_LINES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

enum { LINE_LIMIT = 1 << 20 };

struct lines {
    const char *name;
    char *text;      /* the current line, without its ending */
    uint64_t number; /* of the current line, from 1 */
    bool ended;      /* whether it had an ending, which the last line of a cut file lacks */
    bool failed;     /* whether lines_next stopped for an error, not for the end of the file */

    FILE *file;
    char *buffer;
    size_t next, filled;
    bool after_cr;
};

/* Opens `path`, or standard input for "-". */
bool lines_open(struct lines *lines, const char *path, struct error *error);

/* Reads from a stream, which lines_close will close. */
void lines_from(struct lines *lines, FILE *file, const char *name);

/* The same for text in memory, which must outlive the reader. */
void lines_from_memory(struct lines *lines, const char *text, size_t length, const char *name);

/* Moves to the next line. At the end, or after an error, returns false. */
bool lines_next(struct lines *lines, struct error *error);

/* Sets "FILE:LINE: what is wrong", followed by the current line. */
void lines_error(const struct lines *lines, struct error *error, const char *format, ...)
    PRINTF_LIKE(3);
#define lines_fail(lines, error, ...) (lines_error(lines, error, __VA_ARGS__), false)

void lines_close(struct lines *lines);

#endif
