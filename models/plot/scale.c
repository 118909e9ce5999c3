#include "models/plot/scale.h"

#include <math.h>

#include "base/memory.h"

static double stretched(struct plot_axis axis, double value) {
    return axis.log ? log2(fmax(value, 1)) : value;
}

/* The candidates for a step, from the smallest up: 1, 2, 5, 10 for counts and 1, 2, 4, 8 for
 * sizes; on a logarithmic axis, more and more factors of 10 or 2. */
static double candidate_step(struct plot_axis axis, int index) {
    static const double LEADING[] = {1, 2, 5};
    int decade = index / 3;
    if (axis.log)
        return (index + 1) * (axis.bytes ? 1 : log2(10));
    return axis.bytes ? ldexp(1, index) : LEADING[index % 3] * pow(10, decade);
}

/* A linear axis spans at least the upper half of the way from 0, so that a small change does not
 * look like a large one. */
static struct scale fit(struct plot_axis axis, double low, double high) {
    const double slack = 1e-9; /* so that rounding adds no step */
    struct scale scale = {.axis = axis};
    low = stretched(axis, fmin(low, axis.log ? high : high / 2));
    high = stretched(axis, high);
    for (int index = 0; !scale.steps; index++) {
        scale.step = candidate_step(axis, index);
        double unit = axis.log ? candidate_step(axis, 0) : scale.step;
        scale.first = unit * floor(low / unit + slack);
        double steps = ceil((high - scale.first) / scale.step - slack);
        if (steps <= MOST_STEPS)
            scale.steps = (int)fmax(steps, 1);
    }
    return scale;
}

void scales_fit(const struct plot *plot, struct scale *x, struct scale *y) {
    struct plot_point low = {INFINITY, INFINITY}, high = {0, 0};
    for (size_t i = 0; i < plot->count; i++) {
        for (size_t j = 0; j < plot->series[i].count; j++) {
            struct plot_point point = plot->series[i].points[j];
            low = (struct plot_point){fmin(low.x, point.x), fmin(low.y, point.y)};
            high = (struct plot_point){fmax(high.x, point.x), fmax(high.y, point.y)};
        }
    }
    *x = fit(plot->x, low.x, high.x);
    *y = fit(plot->y, low.y, high.y);
}

double scale_share(const struct scale *scale, double value) {
    double share = (stretched(scale->axis, value) - scale->first) / (scale->step * scale->steps);
    return fmin(fmax(share, 0), 1);
}

/* Sizes keep every digit: bytes_text would call a tick at 1.25 MiB "1.2 MiB". */
struct number_text scale_label(const struct scale *scale, int tick) {
    static const char *const UNITS[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
    double place = scale->first + tick * scale->step;
    double value = round(scale->axis.log ? exp2(place) : place);
    if (!scale->axis.bytes && value < 1e9)
        return count_text((uint64_t)value);
    size_t unit = 0;
    for (; scale->axis.bytes && value >= 1024 && unit + 1 < COUNT_OF(UNITS); unit++)
        value /= 1024;
    struct number_text label;
    snprintf(label.text, sizeof label.text, "%.4g%s", value, scale->axis.bytes ? UNITS[unit] : "");
    return label;
}
