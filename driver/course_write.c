/* Writes a course's file. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "driver/course.h"

bool course_can_write(const char *text) {
    return !strchr(" #=:", *text) && !ends_with(text, " ") && !strstr(text, " #") &&
           !strpbrk(text, "\t\r\n");
}

static void write_limits(const struct course *course, FILE *out) {
    if (course->alignment)
        fprintf(out, "alignment      %" PRIu64 "\n", course->alignment);
    if (course->heap_limit)
        fprintf(out, "heap           %" PRIu64 "\n", course->heap_limit);
    fprintf(out, "max-globals    %" PRIu64 "\n", course->max_globals);
}

static void write_scoring(const struct course *course, FILE *out) {
    fprintf(out, "util-share     %.15g\n", course->util_share);
    fprintf(out, "util-bounds    %.15g %.15g\n", course->util.none, course->util.full);
    fprintf(out, "speed-by       %s\n", SPEED_BY_NAMES[course->speed_by]);
    fprintf(out, "speed-bounds   %.15g %.15g\n", course->speed.none, course->speed.full);
    fprintf(out, "kops-mean      %s\n", KOPS_MEAN_NAMES[course->kops_mean]);
    fprintf(out, "full-cost      %.15g\n", course->full_cost);
    fprintf(out, "partial-credit %s\n", course->partial_credit ? "yes" : "no");
}

void course_write(const struct course *course, FILE *out) {
    if (course->name && course_can_write(course->name))
        fprintf(out, "name           %s\n", course->name);
    write_limits(course, out);
    write_scoring(course, out);
    if (course->directory)
        fprintf(out, "directory      %s\n", course->directory);
    for (size_t i = 0; i < course->trace_count; i++) {
        const struct course_trace *trace = &course->traces[i];
        fprintf(out, "trace %s%s%s\n", trace->name, trace->weighted ? " " : "",
                trace->weighted ? WEIGHT_NAMES[trace->weight] : "");
    }
}
