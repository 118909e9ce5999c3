#include "report/columns.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/text.h"

void columns_row(struct columns *columns) {
    PUSH(columns->rows, columns->row_count, (struct strings){0});
}

void columns_text(struct columns *columns, const char *text) {
    strings_add(&columns->rows[columns->row_count - 1], "%s", text);
}

void columns_number(struct columns *columns, double value, int decimals, const char *unit) {
    if (isfinite(value))
        strings_add(&columns->rows[columns->row_count - 1], "%.*f%s", decimals, value, unit);
    else
        columns_text(columns, "-");
}

void columns_figure(struct columns *columns, double value, const char *unit) {
    columns_number(columns, value,
                   value >= 99.95   ? 0
                   : value >= 9.995 ? 1
                   : value >= 0.1   ? 2
                                    : 3,
                   unit);
}

static void print_row(FILE *out, const struct strings *row, const size_t *widths,
                      const struct columns *columns) {
    for (size_t i = 0; i < row->count; i++) {
        int padding = (int)(widths[i] - visible_width(row->items[i]));
        bool last = i + 1 == row->count, left = columns->first_left ? i == 0 : last;
        left |= i < 32 && columns->also_left >> i & 1;
        fprintf(out, "%*s", (i ? 2 : 0) + (left ? 0 : padding), "");
        put_visible(out, row->items[i]);
        fprintf(out, "%*s", left && !last ? padding : 0, "");
    }
    putc('\n', out);
}

void columns_print(struct columns *columns, FILE *out) {
    size_t most = 0;
    for (size_t row = 0; row < columns->row_count; row++)
        most = (size_t)max_u64(most, columns->rows[row].count);
    size_t *widths = xcalloc(most, sizeof *widths);
    for (size_t row = 0; row < columns->row_count; row++)
        for (size_t i = 0; i < columns->rows[row].count; i++)
            widths[i] = (size_t)max_u64(widths[i], visible_width(columns->rows[row].items[i]));
    for (size_t row = 0; row < columns->row_count; row++) {
        print_row(out, &columns->rows[row], widths, columns);
        strings_free(&columns->rows[row]);
    }
    free(widths);
    free(columns->rows);
    *columns = (struct columns){0};
}
