/* The terms that every submission is graded on, for `mlab grade` and `mlab pack` alike. */
#ifndef GRADE_RUBRIC_H
#define GRADE_RUBRIC_H

#include "base/options.h"
#include "driver/suite.h"

struct rubric {
    const char *course_name, *directory; /* as typed, or NULL */
    uint64_t alignment, heap_limit, seed;
    bool cost, holdout, count_hidden;
    double seconds, timeout;

    /* Set by rubric_open. */
    struct course course; /* with the options above worked in */
    struct suite suite;
};

extern const struct rubric USUAL_RUBRIC;

/* clang-format off */
#define RUBRIC_OPTIONS(rubric) \
    {0, "course", "NAME", "classic, cmu2013, cmu2019, or a course's file", .text = &(rubric)->course_name}, \
    {'t', "traces", "DIR", "the folder of traces", .text = &(rubric)->directory}, \
    {0, "align", "N", "the alignment that payloads must have", .size = &(rubric)->alignment, .min = 1, .max = 4096}, \
    {0, "heap", "SIZE", "the most that a heap may grow to (512M)", .size = &(rubric)->heap_limit, .min = 1}, \
    {0, "cost", NULL, "score speed by memory accesses, which have no noise", .flag = &(rubric)->cost}, \
    {0, "holdout", "SEED", "also run hidden variants of each trace", .count = &(rubric)->seed, .given = &(rubric)->holdout}, \
    {0, "count-hidden", NULL, "make the score on those variants the one that counts", .flag = &(rubric)->count_hidden}, \
    {0, "time-for", "SECS", "time each submission for about so long (0.3)", .real = &(rubric)->seconds}, \
    {0, "timeout", "SECS", "stop a submission after so long (120)", .real = &(rubric)->timeout, .max = 1000000}
/* clang-format on */

/* Reads the course and the traces. Either way the rubric is to be freed. */
bool rubric_open(struct rubric *rubric, struct error *error);
void rubric_free(struct rubric *rubric);

/* The course as a file, with the traces under the `names` given, one for each. */
char *rubric_course_text(const struct rubric *rubric, const struct strings *names,
                         struct error *error);

/* Adds the options, the same for mdriver as for `mlab grade`, that a course's file cannot hold. */
void rubric_add_options(const struct rubric *rubric, struct strings *command);

static inline bool rubric_is_by_cost(const struct rubric *rubric) {
    return rubric->course.speed_by == SPEED_BY_COST;
}

#endif
