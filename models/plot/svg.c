/* A plot as SVG, alone or in an HTML page. Series differ in colour, from Okabe and Ito's palette
 * for colour-blind readers, and also in their dashes and marks. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/files.h"
#include "base/text.h"
#include "models/plot/scale.h"

enum { LEFT = 104, TOP = 56, WIDTH = 600, HEIGHT = 360, BELOW = 64 };
enum { LEGEND = LEFT + WIDTH + 28, LEGEND_ROW = 22, LETTER_WIDTH = 8, MOST_MARKS = 40 };

static const char *const COLOURS[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#000000", "#e69f00", "#56b4e9"};
static const char *const DASHES[] = {"none", "8 4", "2 3", "10 3 2 3", "4 4"};
static const char *const MARKS[] = {"m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "m-3-3h6v6h-6z",
                                    "m0-4.5l4 7.5h-8z", "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z"};

/* Control characters and stray bytes, which XML forbids, come out as \xNN. */
static void put_escaped(FILE *out, const char *text) {
    char *visible;
    size_t length;
    FILE *stream = xmemstream(&visible, &length);
    put_visible(stream, text);
    fclose(stream);
    for (const char *next = visible; *next; next++)
        fprintf(out, strchr("<>&\"'", *next) ? "&#%d;" : "%c", *next);
    free(visible);
}

static void put_text(FILE *out, int x, int y, const char *attributes, const char *text) {
    fprintf(out, "<text x='%d' y='%d' %s>", x, y, attributes);
    put_escaped(out, text);
    fputs("</text>\n", out);
}

static void put_axes(FILE *out, const struct scale *x, const struct scale *y) {
    for (int tick = 0; tick <= x->steps; tick++) {
        int at = LEFT + WIDTH * tick / x->steps;
        fprintf(out, "<path d='M%d %dv%d' stroke='#e4e4e4'/>\n", at, TOP, HEIGHT);
        put_text(out, at, TOP + HEIGHT + 20, "text-anchor='middle'", scale_label(x, tick).text);
    }
    for (int tick = 0; tick <= y->steps; tick++) {
        int at = TOP + HEIGHT - HEIGHT * tick / y->steps;
        fprintf(out, "<path d='M%d %dh%d' stroke='#e4e4e4'/>\n", LEFT, at, WIDTH);
        put_text(out, LEFT - 8, at + 4, "text-anchor='end'", scale_label(y, tick).text);
    }
    fprintf(out, "<path d='M%d %dv%dh%d' fill='none' stroke='#555'/>\n", LEFT, TOP, HEIGHT, WIDTH);
    put_text(out, LEFT + WIDTH / 2, TOP + HEIGHT + 46, "text-anchor='middle' font-size='14'",
             x->axis.label);
    put_text(out, -(TOP + HEIGHT / 2), 22,
             "text-anchor='middle' font-size='14' transform='rotate(-90)'", y->axis.label);
}

/* Draws a line through points that are given in pixels, in the style of that series. */
static void put_line(FILE *out, size_t series, const struct plot_point *points, size_t count) {
    fprintf(out,
            "<polyline fill='none' stroke='%s' stroke-width='2' stroke-dasharray='%s' points='",
            COLOURS[series % COUNT_OF(COLOURS)], DASHES[series % COUNT_OF(DASHES)]);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%.1f,%.1f ", points[i].x, points[i].y);
    fputs("'/>\n", out);
}

static void put_mark(FILE *out, size_t series, struct plot_point at) {
    fprintf(out, "<path fill='%s' d='M%.1f %.1f%s'/>\n", COLOURS[series % COUNT_OF(COLOURS)], at.x,
            at.y, MARKS[series % COUNT_OF(MARKS)]);
}

static void put_series(FILE *out, const struct plot_series *series, size_t index,
                       const struct scale *x, const struct scale *y) {
    struct plot_point *pixels = xcalloc(series->count, sizeof *pixels);
    for (size_t i = 0; i < series->count; i++)
        pixels[i] = (struct plot_point){LEFT + WIDTH * scale_share(x, series->points[i].x),
                                        TOP + HEIGHT * (1 - scale_share(y, series->points[i].y))};
    put_line(out, index, pixels, series->count);
    size_t every = series->count <= MOST_MARKS ? 1 : series->count / 8;
    for (size_t i = 0; i < series->count; i += every)
        put_mark(out, index, pixels[i]);
    free(pixels);
}

static void put_legend_row(FILE *out, const char *name, size_t index) {
    int y = TOP + 8 + LEGEND_ROW * (int)index;
    put_line(out, index, (struct plot_point[]){{LEGEND, y}, {LEGEND + 44, y}}, 2);
    put_mark(out, index, (struct plot_point){LEGEND + 22, y});
    put_text(out, LEGEND + 52, y + 4, "text-anchor='start'", name);
}

static void open_picture(const struct plot *plot, FILE *out) {
    uint64_t width = LEFT + (LETTER_WIDTH + 2) * visible_width(plot->title);
    uint64_t height = TOP + BELOW + max_u64(HEIGHT, LEGEND_ROW * plot->count);
    for (size_t i = 0; i < plot->count; i++)
        width = max_u64(width, LEGEND + 64 + LETTER_WIDTH * visible_width(plot->series[i].name));
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' role='img' viewBox='0 0 %d %d' width='%d' "
            "font-family='sans-serif' font-size='13' fill='#222'>\n<title>",
            (int)width, (int)height, (int)width);
    put_escaped(out, plot->title);
    fputs("</title>\n<rect width='100%' height='100%' fill='#fff'/>\n", out);
}

void plot_write_svg(const struct plot *plot, FILE *out) {
    struct scale x, y;
    scales_fit(plot, &x, &y);
    open_picture(plot, out);
    put_text(out, LEFT, 32, "font-size='16' font-weight='bold'", plot->title);
    put_axes(out, &x, &y);
    for (size_t i = 0; i < plot->count; i++) {
        put_series(out, &plot->series[i], i, &x, &y);
        put_legend_row(out, plot->series[i].name, i);
    }
    fputs("</svg>\n", out);
}

static void write_page(const struct plot *plot, FILE *out) {
    fputs("<!doctype html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
          "<meta name='viewport' content='width=device-width'>\n<title>",
          out);
    put_escaped(out, plot->title);
    fputs("</title>\n<style>svg { display: block; margin: 2em auto; max-width: 100% }</style>\n",
          out);
    plot_write_svg(plot, out);
    fputs("</html>\n", out);
}

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool plot_check_path(const char *path, struct error *error) {
    return has_extension(path, ".svg") || has_extension(path, ".html") ||
           fail(error, "%s: the name of a plot must end in .svg or .html", path);
}

bool plot_save(const struct plot *plot, const char *path, struct error *error) {
    struct outfile out;
    if (!plot_check_path(path, error) || !outfile_open(&out, path, error))
        return false;
    (has_extension(path, ".svg") ? plot_write_svg : write_page)(plot, out.stream);
    return outfile_commit(&out, error);
}
