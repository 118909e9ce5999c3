#include <math.h>

#include "base/json_write.h"
#include "base/number.h"
#include "models/gc/report.h"

enum { EVERY_CYCLE_TO = 20 };

static struct gc_load load_at(const struct gc_forecast *forecast, size_t index) {
    struct gc_load load = forecast->load;
    load.k = forecast->ks[index];
    return load;
}

/* The cycles shown are 1 to 20, then 50, 100, 200, 500 and so on, and the last. Then comes 0. */
static uint64_t next_shown(const struct gc_forecast *forecast, uint64_t cycle) {
    uint64_t decade = 1;
    while (decade * 10 <= cycle)
        decade *= 10;
    uint64_t next = cycle == 2 * decade ? 5 * decade : 2 * cycle;
    if (cycle == forecast->cycles)
        return 0;
    return min_u64(cycle < EVERY_CYCLE_TO ? cycle + 1 : next, forecast->cycles);
}

static struct number_text k_text(double k) {
    struct number_text name;
    snprintf(name.text, sizeof name.text, "k = %.15g", k);
    return name;
}

static struct number_text figure_text(double value, struct number_text (*show)(uint64_t)) {
    if (value < 0x1p63)
        return show((uint64_t)value);
    struct number_text text;
    snprintf(text.text, sizeof text.text, "%.3g", value);
    return isinf(value) ? (struct number_text){"unbounded"} : text;
}

static void print_cycles(const struct gc_forecast *forecast, FILE *out) {
    fprintf(out, "%13s", "cycle");
    for (size_t i = 0; i < forecast->k_count; i++)
        fprintf(out, " %12s", k_text(forecast->ks[i]).text);
    for (uint64_t cycle = 1; cycle; cycle = next_shown(forecast, cycle)) {
        fprintf(out, "\n%13s", count_text(cycle).text);
        for (size_t i = 0; i < forecast->k_count; i++)
            fprintf(out, " %12s",
                    figure_text(gc_need(load_at(forecast, i), (double)cycle), bytes_text).text);
    }
    putc('\n', out);
}

void gc_forecast_print(const struct gc_forecast *forecast, FILE *out) {
    struct gc_load load = forecast->load;
    fprintf(out, "L = %s, A = %s, smallest object %s. Without fragmentation, L + 2A = %s.\n\n",
            figure_text(load.live, bytes_text).text, figure_text(load.per_cycle, bytes_text).text,
            figure_text(load.smallest, bytes_text).text,
            figure_text(load.live + 2 * load.per_cycle, bytes_text).text);
    print_cycles(forecast, out);
    fprintf(out, "\n%13s %12s %12s   bytes needed by cycle %s\n", "", "peak", "at cycle",
            count_text(forecast->cycles).text);
    for (size_t i = 0; i < forecast->k_count; i++) {
        load = load_at(forecast, i);
        fprintf(out, "%13s %12s %12s   %s\n", k_text(load.k).text,
                figure_text(gc_peak(load), bytes_text).text,
                load.k < 1 ? figure_text(gc_peak_cycle(load), count_text).text : "never",
                figure_text(gc_need(load, (double)forecast->cycles), count_text).text);
    }
}

/* Every digit of a whole number; null for an infinite one. */
static void put_figure(struct json_writer *json, const char *key, double value) {
    if (value < 0x1p63)
        json_put_count(json, key, (uint64_t)value);
    else
        json_put_real(json, key, value);
}

static void put_curve(struct json_writer *json, const struct gc_forecast *forecast,
                      struct gc_load load) {
    json_begin_object(json, NULL);
    json_put_real(json, "k", load.k);
    put_figure(json, "peak", gc_peak(load));
    put_figure(json, "peak_cycle", gc_peak_cycle(load));
    put_figure(json, "need", gc_need(load, (double)forecast->cycles));
    json_begin_array(json, "by_cycle");
    for (uint64_t cycle = 1; cycle; cycle = next_shown(forecast, cycle)) {
        json_begin_object(json, NULL);
        json_put_count(json, "cycle", cycle);
        put_figure(json, "need", gc_need(load, (double)cycle));
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

void gc_forecast_json(const struct gc_forecast *forecast, FILE *out) {
    struct json_writer json = {.out = out, .indented = 4};
    json_begin_object(&json, NULL);
    json_put_count(&json, "format", 1);
    put_figure(&json, "live", forecast->load.live);
    put_figure(&json, "per_cycle", forecast->load.per_cycle);
    put_figure(&json, "smallest", forecast->load.smallest);
    json_put_count(&json, "cycles", forecast->cycles);
    json_begin_array(&json, "curves");
    for (size_t i = 0; i < forecast->k_count; i++)
        put_curve(&json, forecast, load_at(forecast, i));
    json_end_array(&json);
    json_end_object(&json);
}

struct plot gc_forecast_plot(const struct gc_forecast *forecast) {
    bool log = forecast->cycles > 100;
    struct plot plot = {
        .title = "Memory needed in the worst case, by fragmentation coefficient k",
        .x = {log ? "collection cycles (log scale)" : "collection cycles", .log = log},
        .y = {log ? "memory (log scale)" : "memory", .bytes = true, .log = log}};
    for (size_t i = 0; i < forecast->k_count; i++) {
        plot_add_series(&plot, k_text(forecast->ks[i]).text);
        for (uint64_t cycle = 1; cycle; cycle = next_shown(forecast, cycle))
            plot_add_point(&plot, (double)cycle, gc_need(load_at(forecast, i), (double)cycle));
    }
    return plot;
}
