#include "grade/rubric.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/number.h"

enum { USUAL_HEAP = 512 << 20 };

const struct rubric USUAL_RUBRIC = {.seconds = 0.3, .timeout = 120};

static bool check_options(const struct rubric *rubric, struct error *error) {
    if (rubric->alignment && !is_power_of_two(rubric->alignment))
        return fail(error, "--align takes a power of two");
    if (rubric->count_hidden && !rubric->holdout)
        return fail(error, "--count-hidden needs --holdout SEED");
    return rubric->timeout > 0 || fail(error, "--timeout takes a number of seconds above 0");
}

static void apply_options(struct rubric *rubric) {
    struct course *course = &rubric->course;
    course->alignment = rubric->alignment ? rubric->alignment : course->alignment;
    course->heap_limit = rubric->heap_limit ? rubric->heap_limit : course->heap_limit;
    course->heap_limit = course->heap_limit ? course->heap_limit : USUAL_HEAP;
    if (rubric->cost)
        course_score_by_cost(course);
}

bool rubric_open(struct rubric *rubric, struct error *error) {
    if (!check_options(rubric, error) ||
        !course_choose(rubric->course_name, !rubric->directory, &rubric->course, error) ||
        !suite_add_directory(&rubric->suite, rubric->directory, &rubric->course, error))
        return false;
    apply_options(rubric);
    if (rubric->suite.count > MOST_COURSE_TRACES)
        return fail(error, "a course can have at most %d traces", MOST_COURSE_TRACES);
    return !rubric->suite.stands_in ||
           fail(error, "give the folder that holds the traces of %s with -t DIR",
                rubric->course.name);
}

void rubric_free(struct rubric *rubric) {
    suite_free(&rubric->suite);
    course_free(&rubric->course);
}

char *rubric_course_text(const struct rubric *rubric, const struct strings *names,
                         struct error *error) {
    for (size_t i = 0; i < names->count; i++) {
        if (!course_can_write(names->items[i])) {
            error_set(error, "a course cannot list '%s'; rename it", names->items[i]);
            return NULL;
        }
    }
    struct course course = rubric->course;
    course.name = xstrdup(course.name ? course.name : "malloclab");
    course.directory = NULL;
    course.trace_count = names->count;
    course.traces = xcalloc(names->count, sizeof *course.traces);
    for (size_t i = 0; i < names->count; i++)
        course.traces[i] =
            (struct course_trace){xstrdup(names->items[i]), true, rubric->suite.traces[i].weight};
    char *text = course_text(&course);
    course_free(&course);
    return text;
}

void rubric_add_options(const struct rubric *rubric, struct strings *command) {
    strings_add(command, "--time-for=%.6f", rubric_is_by_cost(rubric) ? 0 : rubric->seconds);
    strings_add(command, "--timeout=%.6f", rubric->timeout);
    if (rubric->holdout)
        strings_add(command, "--holdout=%" PRIu64, rubric->seed);
}
