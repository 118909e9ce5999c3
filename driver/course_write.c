/* Writes a course's file. */
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "driver/course.h"

bool course_can_write(const char *text) {
    return !strchr(" \t=:", *text) && !strchr(" \t", text[strlen(text) - 1]) &&
           !strpbrk(text, "\r\n");
}

static void write_text(FILE *out, const char *key, const char *text, const char *last_word) {
    fprintf(out, "%-15s", key);
    for (; *text; text++)
        fprintf(out, "%s%c", *text == '#' ? "\\" : "", *text);
    fprintf(out, "%s%s\n", *last_word ? " " : "", last_word);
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

char *course_text(const struct course *course) {
    char *text;
    size_t length;
    FILE *out = xmemstream(&text, &length);
    if (course->name && course_can_write(course->name))
        write_text(out, "name", course->name, "");
    write_limits(course, out);
    write_scoring(course, out);
    if (course->directory)
        write_text(out, "directory", course->directory, "");
    for (size_t i = 0; i < course->trace_count; i++) {
        const struct course_trace *trace = &course->traces[i];
        write_text(out, "trace", trace->name, trace->weighted ? WEIGHT_NAMES[trace->weight] : "");
    }
    fclose(out);
    return text;
}
