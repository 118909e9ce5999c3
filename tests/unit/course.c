#include <stdlib.h>

#include "base/memory.h"
#include "driver/course.h"
#include "tests/check.h"
#include "tests/mutate.h"

static const char SAMPLE[] = "# Autumn\nname Systems \\#1\nalignment 32\nheap 64M\nmax-globals 1K\n"
                             "util-share 70%\nutil-bounds 0.5 90%\nspeed-by kops\n"
                             "speed-bounds 100 9000\nkops-mean harmonic\nfull-cost 20\n"
                             "partial-credit yes\ndirectory my traces\n"
                             "trace a b.rep util # tight\ntrace c#.rep\n";

static bool parse(const char *text, size_t length, struct course *course, struct error *error) {
    struct lines lines;
    lines_from_memory(&lines, text, length, "my.course");
    bool ok = course_read_lines(&lines, course, error);
    lines_close(&lines);
    return ok;
}

static struct course parsed(const char *text) {
    struct course course;
    struct error error;
    CHECKF(parse(text, strlen(text), &course, &error), "%s", error.text);
    return course;
}

/* Frees the course. */
static char *written(struct course course) {
    char *text = course_text(&course);
    course_free(&course);
    return text;
}

static void check_same(const char *one, const char *other) {
    char *first = written(parsed(one)), *second = written(parsed(other));
    CHECK_TEXT(first, second);
    free(first);
    free(second);
}

static void check_is_sample(struct course course) {
    CHECK_TEXT(course.name, "Systems #1");
    CHECK_TEXT(course.directory, "my traces");
    CHECK(course.alignment == 32 && course.heap_limit == 64 << 20 && course.max_globals == 1024);
    CHECK(course.util_share == 0.7 && course.util.none == 0.5 && course.util.full == 0.9);
    CHECK(course.speed_by == SPEED_BY_KOPS && course.speed.none == 100 &&
          course.speed.full == 9000);
    CHECK(course.kops_mean == KOPS_HARMONIC && course.full_cost == 20 && course.partial_credit);
    CHECK_EQ(course.trace_count, 2);
    CHECK_TEXT(course.traces[0].name, "a b.rep");
    CHECK(course.traces[0].weighted && course.traces[0].weight == WEIGHT_UTIL);
    CHECK_TEXT(course.traces[1].name, "c#.rep");
    CHECK(!course.traces[1].weighted);
    course_free(&course);
}

TEST(course_settings_are_read_and_written) {
    check_is_sample(parsed(SAMPLE));
    char *text = written(parsed(SAMPLE));
    check_is_sample(parsed(text));
    free(text);
}

TEST(course_files_may_be_typed_loosely) {
    check_same("\xef\xbb\xbf  Util_Share = 70%\r\n\r\nSPEED-BY:\tCost",
               "util-share 0.7\nspeed-by cost\n");
}

TEST(course_errors_name_the_line_and_the_cause) {
    const char *const cases[][2] = {
        {"# nothing\n", "sets nothing"},
        {"heap 1M\ncolour red\n", "my.course:2: 'colour' is not a setting"},
        {"heap 1M\nheap 2M\n", "set twice"},
        {"heap\n", "heap takes"},
        {"alignment 24\n", "power of two"},
        {"util-share 60\n", "0.6 or 60%"},
        {"util-bounds 90% 50%\n", "smaller first"},
        {"full-cost 0\n", "above 0"},
        {"speed-by kops\n", "needs speed-bounds"},
        {"speed-bounds 0 600\n", "add speed-by kops"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct course course;
        struct error error;
        CHECKF(!parse(cases[i][0], strlen(cases[i][0]), &course, &error), "%s", cases[i][0]);
        CHECK_CONTAINS(error.text, cases[i][1]);
    }
}

TEST(course_built_ins_have_their_labs_terms) {
    const struct {
        const char *name;
        uint64_t alignment, traces;
    } labs[] = {{"Classic", 8, 11}, {"cmu2013", 8, 19}, {"cmu2019", 16, 20}};
    for (size_t i = 0; i < COUNT_OF(labs); i++) {
        struct course course;
        struct error error;
        CHECKF(course_read(labs[i].name, &course, &error), "%s", error.text);
        CHECK_EQ(course.alignment, labs[i].alignment);
        CHECK_EQ(course.trace_count, labs[i].traces);
        course_free(&course);
    }
}

static bool parse_soundly(const char *text, size_t length) {
    struct course course;
    struct error error = {""};
    if (!parse(text, length, &course, &error)) {
        CHECK_CONTAINS(error.text, "my.course");
        return false;
    }
    CHECK(course.util_share >= 0 && course.util_share <= 1 && course.full_cost > 0);
    CHECK(course.util.none < course.util.full && course.speed.none < course.speed.full);
    CHECK(isfinite(course.speed.full) && isfinite(course.full_cost));
    for (size_t i = 0; i < course.trace_count; i++)
        CHECK(*course.traces[i].name);
    course_free(&course);
    return true;
}

TEST(course_reader_survives_fuzzing) {
    fuzz(SAMPLE, strlen(SAMPLE), 5000, parse_soundly);
}
