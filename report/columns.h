/* Text in columns that are as wide as their widest cell, and never run together. */
#ifndef REPORT_COLUMNS_H
#define REPORT_COLUMNS_H

#include <stdio.h>

#include "base/memory.h"

/* A zeroed struct is an empty table. Cells are set to the right, but for the last of a row. */
struct columns {
    struct strings *rows;
    size_t row_count;
    bool first_left;    /* set the first cells to the left, and the last to the right */
    unsigned also_left; /* a bit for each further column that is set to the left */
};

void columns_row(struct columns *columns);
void columns_text(struct columns *columns, const char *text);

/* With so many decimals and a unit after it, or a dash for NAN. */
void columns_number(struct columns *columns, double value, int decimals, const char *unit);

/* To three significant figures or so. */
void columns_figure(struct columns *columns, double value, const char *unit);

/* Prints the table, and frees it. */
void columns_print(struct columns *columns, FILE *out);

#endif
