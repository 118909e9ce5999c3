/* Results set against earlier ones. Both sides are in mdriver's JSON format, so that a stored
 * result and a fresh one are read by the same code. */
#ifndef REPORT_BASELINE_H
#define REPORT_BASELINE_H

#include "base/json_read.h"
#include "base/memory.h"

struct baseline {
    const char *path; /* NULL for no baseline */
    struct json root;
};

/* Refuses what is not a result of mdriver. Either way `root` is to be freed. */
bool baseline_read(struct baseline *baseline, struct error *error);
bool baseline_check(const struct baseline *baseline, struct error *error);

enum measure { MEASURE_UTIL, MEASURE_SPEED, MEASURE_COST, MEASURES };
enum trend { TREND_UNKNOWN, TREND_SAME, TREND_NOISE, TREND_BETTER, TREND_WORSE };

/* The figures are NAN unless both sides have one. Speed is over libc's. */
struct change {
    double before, after;
    double noise; /* the most that chance explains: of a speed as a log ratio, or of utilization */
    enum trend trend;
};

struct trace_change {
    const char *name;
    enum trend validity; /* better is fixed, and worse is broken */
    bool valid;
    struct change of[MEASURES];
};

struct run_change {
    const char *name, *old_name;
    struct trace_change *traces, total; /* the total's validity is that of the whole run */
    size_t trace_count;
};

/* It points into both trees. */
struct changes {
    const char *path;
    bool same_machine;
    struct run_change *runs;
    size_t run_count;
    struct strings notes; /* what differs beside the allocator, and what was left out */
};

struct changes changes_find(const struct baseline *baseline, const struct json *now);
void changes_free(struct changes *changes);

/* baseline_show.c */
void print_changes(FILE *out, const struct changes *changes, bool each_trace);
void put_changes_json(struct json_writer *json, const char *key, const struct changes *changes);

#endif
