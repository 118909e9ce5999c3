#include "driver/suite.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/files.h"
#include "base/home.h"
#include "base/text.h"

static void add(struct suite *suite, struct trace trace, enum weight weight) {
    if (trace.note)
        say("%s: %s", trace.name, trace.note);
    trace.weight = weight;
    PUSH(suite->traces, suite->count, trace);
}

/* Only a course goes by the weights in headers. `listed` may be NULL. */
static bool add_weighted(struct suite *suite, const char *path, const struct course *course,
                         const struct course_trace *listed, struct error *error) {
    struct trace trace;
    if (!trace_read(path, &trace, error))
        return false;
    bool in_header = course->name && (trace.header == HEADER_2013 || trace.header == HEADER_2019);
    add(suite, trace,
        listed && listed->weighted ? listed->weight
        : in_header                ? trace.weight
                                   : WEIGHT_BOTH);
    return true;
}

bool suite_add_file(struct suite *suite, const char *path, struct error *error) {
    if (is_directory(path))
        return suite_add_directory(suite, path, &OUR_COURSE, error);
    if (ends_with(path, ".c"))
        return fail(error, "%s is a C file, not a trace. To run that allocator, use --mm %s", path,
                    path);
    return add_weighted(suite, path, &OUR_COURSE, NULL, error);
}

bool suite_add_ops(struct suite *suite, const char *ops, struct error *error) {
    char *text = xformat("%s\n", ops);
    for (char *c = text; (c = strchr(c, ';'));)
        *c = '\n';
    struct lines lines;
    struct trace trace;
    lines_from_memory(&lines, text, strlen(text), "--ops");
    bool ok = trace_read_lines(&lines, &trace, error);
    lines_close(&lines);
    free(text);
    if (ok)
        add(suite, trace, WEIGHT_BOTH);
    return ok;
}

static bool add_within(struct suite *suite, const char *directory, const char *name,
                       const struct course *course, const struct course_trace *listed,
                       struct error *error) {
    char *path = name[0] == '/' ? xstrdup(name) : path_join(directory, name);
    bool ok =
        !listed || is_file(path) ||
        fail(error, "the course %s needs %s, which is not in %s", course->name, name, directory);
    ok = ok && add_weighted(suite, path, course, listed, error);
    free(path);
    return ok;
}

static bool is_named_as_trace(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && (strcasecmp(dot, ".rep") == 0 || strcasecmp(dot, ".script") == 0);
}

static bool add_every(struct suite *suite, const char *directory, const struct course *course,
                      struct error *error) {
    struct strings names = {0};
    size_t before = suite->count;
    bool ok = list_directory(directory, &names, error);
    for (size_t i = 0; ok && i < names.count; i++)
        if (is_named_as_trace(names.items[i]))
            ok = add_within(suite, directory, names.items[i], course, NULL, error);
    strings_free(&names);
    return ok && (suite->count > before || fail(error, "there is no .rep file in %s", directory));
}

static bool add_listed(struct suite *suite, const char *directory, const struct course *course,
                       struct error *error) {
    bool ok = is_directory(directory) || fail(error, "%s is not a folder", directory);
    for (size_t i = 0; ok && i < course->trace_count; i++)
        ok =
            add_within(suite, directory, course->traces[i].name, course, &course->traces[i], error);
    return ok;
}

/* A course may well choose among the shipped traces. */
static bool holds_all_listed(const char *directory, const struct course *course) {
    bool all = course->trace_count > 0;
    for (size_t i = 0; all && i < course->trace_count; i++) {
        char *path = path_join(directory, course->traces[i].name);
        all = course->traces[i].name[0] == '/' || is_file(path);
        free(path);
    }
    return all;
}

static bool add_shipped(struct suite *suite, const struct course *course, struct error *error) {
    char *directory = home_path_shown("traces");
    bool listed = holds_all_listed(directory, course);
    suite->shipped = true;
    suite->stands_in = course->trace_count > 0 && !listed;
    bool ok = (listed ? add_listed : add_every)(suite, directory, course, error);
    free(directory);
    return ok;
}

bool suite_add_directory(struct suite *suite, const char *directory, const struct course *course,
                         struct error *error) {
    directory = directory ? directory : course->directory;
    if (!directory)
        return add_shipped(suite, course, error);
    return (course->trace_count > 0 ? add_listed : add_every)(suite, directory, course, error);
}

void suite_free(struct suite *suite) {
    for (size_t i = 0; i < suite->count; i++)
        trace_free(&suite->traces[i]);
    free(suite->traces);
    *suite = (struct suite){0};
}
