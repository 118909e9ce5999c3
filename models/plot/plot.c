#include "models/plot/plot.h"

#include <stdlib.h>

#include "base/memory.h"

void plot_add_series(struct plot *plot, const char *name) {
    PUSH(plot->series, plot->count, (struct plot_series){.name = xstrdup(name)});
}

void plot_add_point(struct plot *plot, double x, double y) {
    struct plot_series *series = &plot->series[plot->count - 1];
    PUSH(series->points, series->count, (struct plot_point){x, y});
}

void plot_free(struct plot *plot) {
    for (size_t i = 0; i < plot->count; i++) {
        free(plot->series[i].name);
        free(plot->series[i].points);
    }
    free(plot->series);
    *plot = (struct plot){0};
}
