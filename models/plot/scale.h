/* Where values fall along an axis, and where its ticks go. */
#ifndef MODELS_PLOT_SCALE_H
#define MODELS_PLOT_SCALE_H

#include "base/number.h"
#include "models/plot/plot.h"

enum { MOST_STEPS = 6 };

/* The axis runs from `first` over `steps` equal steps, with a tick at both ends of each. On a
 * logarithmic axis, `first` and `step` are logarithms to base 2. */
struct scale {
    struct plot_axis axis;
    double first, step;
    int steps;
};

void scales_fit(const struct plot *plot, struct scale *x, struct scale *y);

double scale_share(const struct scale *scale, double value); /* from 0 to 1 */
struct number_text scale_label(const struct scale *scale, int tick);

#endif
