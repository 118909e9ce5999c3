#include "driver/course.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

enum { LARGEST_ALIGNMENT = 4096, LARGEST_RATIO = 50 };

const struct course OUR_COURSE = {
    .max_globals = 8192, .util_share = 0.6, .util = {0, 1}, .speed = {0, 1}, .full_cost = 15};

const char *const SPEED_BY_NAMES[] = {"libc", "kops", "cost", NULL};
const char *const KOPS_MEAN_NAMES[] = {"total", "harmonic", "geometric", NULL};
const char *const WEIGHT_NAMES[] = {"none", "both", "util", "speed", NULL};

/* ---- Values ---- */

/* The index of `word` in a list that NULL ends, or -1. */
static int choice(const char *word, const char *const *choices) {
    for (int i = 0; choices[i]; i++)
        if (strcasecmp(word, choices[i]) == 0)
            return i;
    return -1;
}

/* Cuts the last word off `text`, and returns it; NULL if there is only one. */
static char *cut_last_word(char *text) {
    char *word = strchr(text, '\0');
    while (word > text && !is_blank(word[-1]))
        word--;
    char *end = word;
    while (end > text && is_blank(end[-1]))
        end--;
    if (end == text)
        return NULL;
    *end = '\0';
    return word;
}

static bool parse_share(char *text, double *share) {
    char *last = strchr(text, '\0') - 1;
    bool percent = *last == '%';
    if (percent)
        *last = '\0';
    bool ok = parse_real(text, share);
    *share /= percent ? 100 : 1;
    return ok && *share <= 1;
}

static bool replace_text(char **field, const char *value) {
    free(*field);
    *field = xstrdup(value);
    return true;
}

/* ---- Settings ---- */

static bool set_name(struct course *course, char *value) {
    return replace_text(&course->name, value);
}

static bool set_directory(struct course *course, char *value) {
    return replace_text(&course->directory, value);
}

static bool set_alignment(struct course *course, char *value) {
    return parse_size(value, &course->alignment) && is_power_of_two(course->alignment) &&
           course->alignment <= LARGEST_ALIGNMENT;
}

static bool set_heap(struct course *course, char *value) {
    return parse_size(value, &course->heap_limit) && course->heap_limit > 0;
}

static bool set_max_globals(struct course *course, char *value) {
    return parse_size(value, &course->max_globals);
}

static bool set_util_share(struct course *course, char *value) {
    return parse_share(value, &course->util_share);
}

static bool set_util_bounds(struct course *course, char *value) {
    char *full = cut_last_word(value);
    return full && parse_share(value, &course->util.none) &&
           parse_share(full, &course->util.full) && course->util.none < course->util.full;
}

static bool set_speed_bounds(struct course *course, char *value) {
    char *full = cut_last_word(value);
    return full && parse_real(value, &course->speed.none) &&
           parse_real(full, &course->speed.full) && course->speed.none < course->speed.full;
}

static bool set_speed_by(struct course *course, char *value) {
    int chosen = choice(value, SPEED_BY_NAMES);
    course->speed_by = chosen < 0 ? SPEED_BY_LIBC : (enum speed_by)chosen;
    return chosen >= 0;
}

static bool set_kops_mean(struct course *course, char *value) {
    int chosen = choice(value, KOPS_MEAN_NAMES);
    course->kops_mean = chosen < 0 ? KOPS_TOTAL : (enum kops_mean)chosen;
    return chosen >= 0;
}

static bool set_full_cost(struct course *course, char *value) {
    return parse_real(value, &course->full_cost) && course->full_cost > 0;
}

static bool set_partial_credit(struct course *course, char *value) {
    int chosen = choice(value, (const char *[]){"no", "yes", NULL});
    course->partial_credit = chosen == 1;
    return chosen >= 0;
}

static bool add_trace(struct course *course, char *value) {
    char *name = xstrdup(value), *word = cut_last_word(value);
    int weight = word ? choice(word, WEIGHT_NAMES) : -1;
    if (weight >= 0)
        name[strlen(value)] = '\0';
    PUSH(course->traces, course->trace_count,
         (struct course_trace){name, weight >= 0, weight < 0 ? WEIGHT_BOTH : (enum weight)weight});
    return course->trace_count <= MOST_COURSE_TRACES;
}

static const struct key {
    const char *name, *wants;
    bool (*set)(struct course *course, char *value);
} KEYS[] = {
    {"trace", "a file's name, for at most 1000 traces", add_trace},
    {"name", "a name", set_name},
    {"directory", "a folder", set_directory},
    {"alignment", "a power of two, up to 4096", set_alignment},
    {"heap", "a size, such as 100M", set_heap},
    {"max-globals", "a size, such as 128 or 8K", set_max_globals},
    {"util-share", "a share, such as 0.6 or 60%", set_util_share},
    {"util-bounds", "two shares, the smaller first, such as 55% 74%", set_util_bounds},
    {"speed-by", "libc, kops or cost", set_speed_by},
    {"speed-bounds", "two numbers, the smaller first, such as 0.5 0.9", set_speed_bounds},
    {"kops-mean", "total, harmonic or geometric", set_kops_mean},
    {"full-cost", "a number above 0", set_full_cost},
    {"partial-credit", "yes or no", set_partial_credit},
};

/* ---- Lines ---- */

/* A # starts a comment at the start of a word, and \# stands for #. */
static char *trimmed(char *text) {
    char *end = text += strspn(text, " \t");
    while (*end && !(*end == '#' && (end == text || is_blank(end[-1]))))
        end++;
    while (end > text && is_blank(end[-1]))
        end--;
    *end = '\0';
    for (char *escape = text; (escape = strstr(escape, "\\#")); escape++)
        memmove(escape, escape + 1, strlen(escape));
    return text;
}

static const struct key *key_named(char *name) {
    for (char *c = name; (c = strchr(c, '_'));)
        *c = '-';
    for (const struct key *key = KEYS; key < KEYS + COUNT_OF(KEYS); key++)
        if (strcasecmp(name, key->name) == 0)
            return key;
    return NULL;
}

static bool refuse_key(const struct lines *lines, const char *name, struct error *error) {
    char known[256] = "";
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        snprintf(strchr(known, '\0'), sizeof known - strlen(known), "%s%s", i ? ", " : "",
                 KEYS[i].name);
    return lines_fail(lines, error, "'%.40s' is not a setting. They are: %s", name, known);
}

/* `seen` has a bit for each key. Only the first, trace, may repeat. */
static bool read_setting(const struct lines *lines, char *text, struct course *course,
                         unsigned *seen, struct error *error) {
    char *name_end = text + strcspn(text, " \t=:"), *value = name_end + strspn(name_end, " \t=:");
    *name_end = '\0';
    const struct key *key = key_named(text);
    if (!key)
        return refuse_key(lines, text, error);
    unsigned bit = 1U << (key - KEYS);
    if (*seen & bit & ~1U)
        return lines_fail(lines, error, "%s is set twice", key->name);
    *seen |= bit;
    return (*value && key->set(course, value)) ||
           lines_fail(lines, error, "%s takes %s", key->name, key->wants);
}

static bool check_whole(const struct lines *lines, const struct course *course, unsigned seen,
                        struct error *error) {
    if (!seen)
        return fail(error, "%s sets nothing", lines->name);
    if (course->speed_by == SPEED_BY_KOPS && course->speed.full <= 1)
        return fail(error, "%s: speed-by kops needs speed-bounds, in Kops", lines->name);
    if (course->speed_by != SPEED_BY_KOPS && course->speed.full > LARGEST_RATIO)
        return fail(error,
                    "%s: speed-bounds are ratios, such as 0.5 0.9; for Kops add speed-by kops",
                    lines->name);
    return true;
}

bool course_read_lines(struct lines *lines, struct course *course, struct error *error) {
    *course = OUR_COURSE;
    course->name = xstrdup(path_name(lines->name));
    unsigned seen = 0;
    bool ok = true;
    while (ok && lines_next(lines, error)) {
        char *copy = xstrdup(lines->text), *text = trimmed(copy);
        ok = !*text || read_setting(lines, text, course, &seen, error);
        free(copy);
    }
    ok = ok && !lines->failed && check_whole(lines, course, seen, error);
    if (!ok)
        course_free(course);
    return ok;
}

/* ---- Changing and freeing ---- */

void course_drop_traces(struct course *course) {
    for (size_t i = 0; i < course->trace_count; i++)
        free(course->traces[i].name);
    free(course->traces);
    course->traces = NULL;
    course->trace_count = 0;
}

void course_score_by_cost(struct course *course) {
    if (course->speed_by == SPEED_BY_KOPS)
        course->speed = OUR_COURSE.speed;
    course->speed_by = SPEED_BY_COST;
}

void course_free(struct course *course) {
    course_drop_traces(course);
    free(course->name);
    free(course->directory);
    *course = OUR_COURSE;
}
