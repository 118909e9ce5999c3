/* The models' line plots. */
#include <stdlib.h>

#include "base/memory.h"
#include "base/rng.h"
#include "models/plot/scale.h"
#include "tests/check.h"

static char *drawn(const struct plot *plot, void (*write)(const struct plot *, FILE *)) {
    char *text;
    size_t length;
    FILE *out = xmemstream(&text, &length);
    write(plot, out);
    fclose(out);
    return text;
}

static struct plot diagonal(const char *name) {
    struct plot plot = {.title = name, .x = {.label = "across"}, .y = {"up", .bytes = true}};
    plot_add_series(&plot, name);
    plot_add_point(&plot, 0, 0);
    plot_add_point(&plot, 60, 1.5 * 1024 * 1024);
    return plot;
}

TEST(a_line_runs_from_corner_to_corner) {
    struct plot plot = diagonal("line");
    char *text = drawn(&plot, plot_write_text), *svg = drawn(&plot, plot_write_svg);
    CHECK_CONTAINS(text, "0 B +**\n");
    CHECK_CONTAINS(text,
                   "1.5 MiB +                                                           **\n");
    CHECK_CONTAINS(text, "1.25 MiB +");
    CHECK_CONTAINS(svg, "points='104.0,416.0 704.0,56.0 '");
    CHECK_CONTAINS(svg, ">across</text>");
    free(text);
    free(svg);
    plot_free(&plot);
}

TEST(names_stay_text) {
    struct plot plot = diagonal("<b>&'\033\xff");
    char *text = drawn(&plot, plot_write_text), *svg = drawn(&plot, plot_write_svg);
    CHECK_CONTAINS(text, "<b>&'\\x1b\\xff");
    CHECK_CONTAINS(svg, "&#60;b&#62;&#38;&#39;\\x1b\\xff");
    CHECK(!strstr(svg, "<b>"));
    free(text);
    free(svg);
    plot_free(&plot);
}

static void check_covers(const struct scale *scale, double value) {
    double place = scale->axis.log ? log2(fmax(value, 1)) : value;
    CHECK(scale->steps >= 1 && scale->steps <= MOST_STEPS);
    CHECK_NEAR(scale_share(scale, value), (place - scale->first) / scale->step / scale->steps,
               1e-6);
    for (int tick = 0; tick < scale->steps; tick++)
        CHECK(strcmp(scale_label(scale, tick).text, scale_label(scale, tick + 1).text) != 0);
}

TEST(axes_cover_any_values_with_distinct_labels) {
    struct rng rng = {1};
    for (unsigned round = 0; round < 2000; round++) {
        struct plot plot = {.x = {"x", round & 1, round & 2}, .y = {"y", round & 4, round & 8}};
        plot_add_series(&plot, "s");
        for (unsigned i = 0; i < round % 5; i++)
            plot_add_point(&plot, (double)(rng_next(&rng) >> rng_below(&rng, 64)),
                           (double)(rng_next(&rng) >> rng_between(&rng, 40, 63)));
        struct scale x, y;
        scales_fit(&plot, &x, &y);
        for (size_t i = 0; i < plot.series->count; i++) {
            check_covers(&x, plot.series->points[i].x);
            check_covers(&y, plot.series->points[i].y);
        }
        free(drawn(&plot, plot_write_text));
        plot_free(&plot);
    }
}
