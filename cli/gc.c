/* mlab gc: the memory that a real-time collector needs, calculated or measured. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/options.h"
#include "cli/command.h"
#include "memlib.h"
#include "models/gc/report.h"

#define MOST_BYTES (UINT64_C(1) << 50)
#define MOST_CYCLES UINT64_C(1000000000000000)

enum { WORST_CASE_OBJECTS = 10000 };

struct request {
    uint64_t live, per_cycle, smallest, cycles;
    struct strings ks;
    const char *run_time, *cycle_time;
    uint64_t worst, work, heap;
    bool calculating, measuring; /* whether an option of that use was given */
    bool has_live, json;
    const char *plot;
    struct strings operands;
};

static bool parse_seconds(const char *text, double *seconds, struct error *error) {
    static const struct {
        const char *name;
        double seconds;
    } UNITS[] = {{"", 1},     {"us", 1e-6}, {"ms", 1e-3}, {"s", 1},
                 {"min", 60}, {"h", 3600},  {"d", 86400}, {"y", 365.25 * 86400}};
    char *unit;
    double number = strtod(text, &unit);
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        *seconds = number * UNITS[i].seconds;
        if (strcmp(unit, UNITS[i].name) == 0 && isfinite(*seconds) && *seconds > 0)
            return true;
    }
    return fail(error, "%s: expected a time above 0 in us, ms, s, min, h, d or y", text);
}

static bool count_cycles(const struct request *request, uint64_t *cycles, struct error *error) {
    double run, cycle;
    *cycles = request->cycles ? request->cycles : 20;
    if (!request->run_time && !request->cycle_time)
        return true;
    if (!request->run_time || !request->cycle_time || request->cycles)
        return fail(error, "give either --cycles, or both --run-time and --cycle-time");
    if (!parse_seconds(request->run_time, &run, error) ||
        !parse_seconds(request->cycle_time, &cycle, error))
        return false;
    double begun = fmax(1, ceil(run / cycle * (1 - 1e-15))); /* 0.9 / 0.3 is just over 3 */
    if (begun > (double)MOST_CYCLES)
        return fail(error, "the most cycles is %s", count_text(MOST_CYCLES).text);
    *cycles = (uint64_t)begun;
    return true;
}

static bool read_ks(const struct strings *lists, struct gc_forecast *forecast,
                    struct error *error) {
    struct strings words = {0};
    for (size_t i = 0; i < lists->count; i++)
        strings_split(&words, lists->items[i], ", ");
    if (!words.count)
        strings_split(&words, "0,0.5,0.75,0.9,1", ",");
    forecast->ks = xcalloc(forecast->k_count = words.count, sizeof *forecast->ks);
    bool good = true;
    for (size_t i = 0; good && i < words.count; i++)
        good = (parse_real(words.items[i], &forecast->ks[i]) && forecast->ks[i] <= 1) ||
               fail(error, "-k %s: expected a share from 0 to 1", words.items[i]);
    strings_free(&words);
    return good;
}

static bool read_forecast(const struct request *request, struct gc_forecast *forecast,
                          struct error *error) {
    forecast->load = (struct gc_load){(double)request->live, (double)request->per_cycle, 0,
                                      (double)request->smallest};
    if (!request->has_live || !request->per_cycle)
        return fail(error, "give a trace, --worst, or both -L and -A");
    if (request->smallest > request->per_cycle)
        return fail(error, "-A is less than the smallest object; see --smallest");
    return count_cycles(request, &forecast->cycles, error) &&
           read_ks(&request->ks, forecast, error);
}

/* Shows a forecast or a run. A plot that cannot be saved leaves nothing printed. */
static enum status show(const struct request *request, const struct gc_forecast *forecast,
                        const struct gc_run *run) {
    struct error error;
    struct plot plot = run ? gc_run_plot(run) : gc_forecast_plot(forecast);
    bool saved = !request->plot || plot_save(&plot, request->plot, &error);
    if (saved && run)
        (request->json ? gc_run_json : gc_run_print)(run, stdout);
    else if (saved)
        (request->json ? gc_forecast_json : gc_forecast_print)(forecast, stdout);
    if (!request->plot && !request->json)
        plot_write_text(&plot, stdout);
    plot_free(&plot);
    return saved ? STATUS_OK : complain(&error);
}

static enum status calculate(const struct request *request) {
    struct error error;
    struct gc_forecast forecast = {0};
    enum status status = read_forecast(request, &forecast, &error) ? show(request, &forecast, NULL)
                                                                   : usage_error("%s", error.text);
    free(forecast.ks);
    return status;
}

static enum status measure_trace(const struct request *request, const struct trace *trace) {
    struct error error;
    struct gc_run run;
    if (trace->note)
        say("%s", trace->note);
    if (request->heap > SIZE_MAX || mem_init_limit((size_t)request->heap) != 0)
        return usage_error("there is no room for a heap of %s", bytes_text(request->heap).text);
    bool measured = gc_measure(trace, (uint32_t)request->work, &run, &error);
    mem_deinit();
    return measured ? show(request, NULL, &run) : complain(&error);
}

/* Of large objects, as many as fill half of the heap: the garbage needs the rest. */
static uint32_t worst_case_objects(const struct request *request) {
    uint64_t room = request->heap / 2 / gc_block_size(gc_class_of((size_t)request->worst));
    return (uint32_t)max_u64(1, min_u64(WORST_CASE_OBJECTS, room));
}

static enum status measure(const struct request *request) {
    struct error error;
    struct trace trace;
    if (request->operands.count + (request->worst != 0) != 1)
        return usage_error("give one trace, or --worst");
    if (request->worst)
        gc_worst_trace(&trace, worst_case_objects(request), request->worst);
    else if (!trace_read(request->operands.items[0], &trace, &error))
        return complain(&error);
    enum status status = measure_trace(request, &trace);
    trace_free(&trace);
    return status;
}

static enum status dispatch(const struct request *request) {
    struct error error;
    bool measuring = request->measuring || request->operands.count;
    if (request->plot && !plot_check_path(request->plot, &error))
        return usage_error("%s", error.text);
    if (measuring && (request->calculating || request->has_live))
        return usage_error("the calculator's options do not go with a run of the collector");
    return measuring ? measure(request) : calculate(request);
}

static int run_gc(int argc, char **argv) {
    struct request r = {.smallest = GC_SMALLEST, .work = 16, .heap = MEM_DEFAULT_LIMIT};
    const struct option_spec options[] = {
        {'L', "live", "SIZE", "the most memory live at once", .size = &r.live, .max = MOST_BYTES,
         .given = &r.has_live},
        {'A', "per-cycle", "SIZE", "the most allocated during one full cycle", .size = &r.per_cycle,
         .min = 1, .max = MOST_BYTES, .given = &r.calculating},
        {'k', NULL, "K,K...", "shares of the free bytes that cannot be reused\n(0,0.5,0.75,0.9,1)",
         .list = &r.ks, .given = &r.calculating},
        {0, "smallest", "SIZE", "the smallest object (16)", .size = &r.smallest, .min = 1,
         .given = &r.calculating},
        {0, "cycles", "N", "the running time, in cycles (20)", .count = &r.cycles, .min = 1,
         .max = MOST_CYCLES, .given = &r.calculating},
        {0, "run-time", "TIME", "the running time, such as 90s, 8h or 30d", .text = &r.run_time,
         .given = &r.calculating},
        {0, "cycle-time", "TIME", "the shortest that a cycle takes, such as 50ms",
         .text = &r.cycle_time, .given = &r.calculating},
        {0, "worst", "SIZE", "run the worst case for objects of this size", .size = &r.worst,
         .min = 1, .max = GC_LARGEST, .given = &r.measuring},
        {0, "work", "N", "units of collector work for each allocation (16)", .count = &r.work,
         .min = 1, .max = UINT32_MAX, .given = &r.measuring},
        {0, "heap", "SIZE", "the limit of the collector's heap", .size = &r.heap, .min = 1,
         .given = &r.measuring},
        {0, "plot", "FILE", "write the plot to FILE.svg or FILE.html", .text = &r.plot},
        {0, "json", NULL, "print JSON", .flag = &r.json},
        {0}};
    const struct command_line line = {
        .usage = "mlab gc -L SIZE -A SIZE [options]\n       mlab gc TRACE [options]",
        .about = "Calculates the most memory that an incremental mark-sweep collector can need.\n"
                 "Given a trace, runs it on such a collector, and sets the real peak and the\n"
                 "longest pause beside the bound.",
        .examples = "mlab gc -L 10M -A 1M\n"
                    "mlab gc -L 10M -A 1M -k 0.9,1 --run-time 8h --cycle-time 50ms\n"
                    "mlab gc traces/one.rep --plot heap.svg\n"
                    "mlab gc --worst 48 --work 8",
        .options = options};
    int status;
    if (options_parse(&line, argc, argv, &r.operands, &status))
        status = (int)dispatch(&r);
    strings_free(&r.operands);
    strings_free(&r.ks);
    return status;
}

const struct command gc_command = {"how much memory a real-time collector needs", run_gc};
