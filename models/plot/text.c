/* A plot in plain ASCII, within 80 columns. Series differ by their marks, not by colour. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "models/plot/scale.h"

enum { COLUMNS = 60, ROWS = 18, MARGIN = 11, LINE_WIDTH = 80 };

struct canvas {
    struct scale x, y;
    int rows; /* a whole number of them to each step */
    char cells[ROWS + 1][COLUMNS + 2];
};

static char mark_of(size_t series) {
    static const char MARKS[] = "*o+x#@%=abcdefghijkmnpqrstuvwyz";
    return MARKS[series % strlen(MARKS)];
}

static void draw_line(struct canvas *canvas, struct plot_point from, struct plot_point to,
                      char mark) {
    double x = scale_share(&canvas->x, from.x) * COLUMNS;
    double y = scale_share(&canvas->y, from.y) * canvas->rows;
    double across = scale_share(&canvas->x, to.x) * COLUMNS - x;
    double up = scale_share(&canvas->y, to.y) * canvas->rows - y;
    int length = (int)ceil(fmax(1, fmax(fabs(across), fabs(up))));
    for (int i = 0; i <= length; i++)
        canvas->cells[lround(y + up * i / length)][lround(x + across * i / length)] = mark;
}

static void print_rows(const struct canvas *canvas, FILE *out) {
    int rows_per_step = canvas->rows / canvas->y.steps;
    for (int row = canvas->rows; row >= 0; row--) {
        bool tick = row % rows_per_step == 0;
        int width = COLUMNS + 1;
        while (width > 0 && canvas->cells[row][width - 1] == ' ')
            width--;
        struct number_text label = scale_label(&canvas->y, row / rows_per_step);
        fprintf(out, "%*s %c%.*s\n", MARGIN, tick ? label.text : "", tick ? '+' : '|', width,
                canvas->cells[row]);
    }
}

static void print_x_axis(const struct scale *x, FILE *out) {
    int spacing = COLUMNS / x->steps, column = 0;
    fprintf(out, "%*s", MARGIN + 2, "");
    for (int i = 0; i <= COLUMNS; i++)
        putc(i % spacing ? '-' : '+', out);
    putc('\n', out);
    for (int tick = 0; tick <= x->steps; tick++) {
        struct number_text label = scale_label(x, tick);
        int end = MARGIN + 3 + tick * spacing + (int)strlen(label.text) / 2;
        column += fprintf(out, " %*s", end - column - 1, label.text);
    }
    fprintf(out, "\n%*s%s\n", MARGIN + 2, "", x->axis.label);
}

static void print_legend(const struct plot *plot, FILE *out) {
    size_t column = 0;
    for (size_t i = 0; i < plot->count; i++) {
        size_t width = strlen("   * ") + visible_width(plot->series[i].name);
        if (column == 0 || column + width > LINE_WIDTH) {
            fprintf(out, "%s%*s", column ? "\n" : "", MARGIN - 1, "");
            column = MARGIN - 1;
        }
        fprintf(out, "   %c ", mark_of(i));
        put_visible(out, plot->series[i].name);
        column += width;
    }
    putc('\n', out);
}

void plot_write_text(const struct plot *plot, FILE *out) {
    struct canvas canvas;
    scales_fit(plot, &canvas.x, &canvas.y);
    canvas.rows = ROWS - ROWS % canvas.y.steps;
    memset(canvas.cells, ' ', sizeof canvas.cells);
    for (size_t i = plot->count; i-- > 0;) { /* the first series ends up on top */
        const struct plot_series *series = &plot->series[i];
        for (size_t j = 0; j < series->count; j++)
            draw_line(&canvas, series->points[j ? j - 1 : 0], series->points[j], mark_of(i));
    }
    fprintf(out, "\n%*s\n", MARGIN + 2, plot->y.label);
    print_rows(&canvas, out);
    print_x_axis(&canvas.x, out);
    print_legend(plot, out);
}
