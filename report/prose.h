/* Sentences for a terminal. */
#ifndef REPORT_PROSE_H
#define REPORT_PROSE_H

#include <stdio.h>

#include "base/error.h"

/* Prints each line of the text after `indent`, with control characters made visible. On a
 * terminal long lines are broken between words; elsewhere they stay whole, for grep. */
void print_prose(FILE *out, const char *indent, const char *format, ...) PRINTF_LIKE(3);

/* The same with no breaking. Neither prints anything that a script could take for a score. */
void print_quoted(FILE *out, const char *indent, const char *text);

#endif
