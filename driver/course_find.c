/* Finds a course's file: a built-in one, a handout's own, or the user's. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/home.h"
#include "driver/course.h"

static char *builtin_path(const char *name) {
    char *relative = xformat("courses/%s.course", name);
    for (char *c = relative; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    char *path = strchr(name, '/') ? NULL : home_path(relative);
    free(relative);
    if (path && is_file(path))
        return path;
    free(path);
    return NULL;
}

/* A course's folder of traces is named from where its file is. */
static void anchor_directory(struct course *course, const char *path) {
    if (!course->directory || course->directory[0] == '/' || !strchr(path, '/'))
        return;
    char *beside = path_directory(path), *joined = path_join(beside, course->directory);
    free(beside);
    free(course->directory);
    course->directory = joined;
}

bool course_read(const char *name_or_path, struct course *course, struct error *error) {
    char *builtin = builtin_path(name_or_path);
    const char *path = builtin ? builtin : name_or_path;
    struct lines lines;
    bool ok = lines_open(&lines, path, error);
    if (ok) {
        ok = course_read_lines(&lines, course, error);
        lines_close(&lines);
    } else {
        error_set(error, "%s. A course is classic, cmu2013, cmu2019 or a file", error->text);
    }
    if (ok)
        anchor_directory(course, path);
    free(builtin);
    return ok;
}

bool course_choose(const char *name_or_path, bool with_traces, struct course *course,
                   struct error *error) {
    if (name_or_path)
        return course_read(name_or_path, course, error);
    *course = OUR_COURSE;
    char *usual = builtin_path("default");
    bool ok = !usual || course_read("default", course, error);
    free(usual);
    if (!with_traces)
        course_drop_traces(course);
    return ok;
}
