/* Writing users' text so that it stays text: on a terminal, in a command, in a spreadsheet. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "base/error.h"

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);

/* The length of the well-formed UTF-8 character that starts `text`, or 0 if there is none. */
size_t utf8_length(const char *text);

/* How many characters put_visible prints. */
size_t visible_width(const char *text);

/* Prints one line's worth of text, with control characters and stray bytes as \xNN. */
void put_visible(FILE *out, const char *text);

/* The same for each line of `text`, after `indent`, with tabs kept. Ends with a newline. */
void put_lines(FILE *out, const char *indent, const char *text);

/* Prints one word of a sh command, quoted if it needs to be. */
void put_shell_word(FILE *out, const char *text);

/* Prints one CSV field. A text that a spreadsheet would take for a formula gets a leading '. */
void put_csv_text(FILE *out, const char *text);

enum colour { COLOUR_PLAIN = 0, COLOUR_BOLD = 1, COLOUR_RED = 31, COLOUR_GREEN = 32 };

/* Changes colour, if `out` is a terminal and NO_COLOR is not set. */
void put_colour(FILE *out, enum colour colour);

/* Shows a line on stderr that the next one replaces, if that is a terminal. */
void progress_show(const char *format, ...) PRINTF_LIKE(1);
void progress_clear(void);

#endif
