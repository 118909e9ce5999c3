/* A line plot, drawn in the terminal or as a self-contained SVG or HTML file. */
#ifndef MODELS_PLOT_PLOT_H
#define MODELS_PLOT_PLOT_H

#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"

struct plot_axis {
    const char *label;
    bool bytes; /* the values are sizes, not counts */
    bool log;   /* values under 1 are then drawn as 1 */
};

struct plot_point {
    double x, y; /* finite, and not negative */
};

struct plot_series {
    char *name;
    struct plot_point *points;
    size_t count;
};

/* Set the title and the axes, and leave the rest zero. */
struct plot {
    const char *title;
    struct plot_axis x, y;
    struct plot_series *series;
    size_t count;
};

void plot_add_series(struct plot *plot, const char *name);
void plot_add_point(struct plot *plot, double x, double y); /* to the last series */
void plot_free(struct plot *plot);

void plot_write_text(const struct plot *plot, FILE *out); /* after a blank line */
void plot_write_svg(const struct plot *plot, FILE *out);

/* Whether `path` ends in .svg or .html, which is how plot_save picks the format. */
bool plot_check_path(const char *path, struct error *error);
bool plot_save(const struct plot *plot, const char *path, struct error *error);

#endif
