/* The report's pictures: their budget, and what a sketch keeps. */
#include <stdlib.h>

#include "base/json_read.h"
#include "base/rng.h"
#include "driver/course.h"
#include "driver/session.h"
#include "report/html/pictures.h"
#include "report/html/sketch.h"
#include "tests/check.h"

static void check_packed(struct packed *packed, const uint64_t *numbers, size_t count) {
    struct packed expected = {0};
    for (size_t i = 0; i < count; i++)
        pack_number(&expected, numbers[i]);
    CHECK_TEXT(packed->text, expected.text);
    free(expected.text);
}

TEST(numbers_take_five_bits_a_digit) {
    struct packed packed = {0};
    const uint64_t numbers[] = {0, 31, 32, fold_sign(-1), fold_sign(1), UINT64_MAX};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        pack_number(&packed, numbers[i]);
    CHECK_TEXT(packed.text, "AfgBBC////////////P");
    free(packed.text);
}

TEST(a_sketch_accounts_for_every_byte) {
    struct trace trace = {0};
    uint32_t first = trace_add_malloc(&trace, 100);
    trace_add_malloc(&trace, 200);
    trace_add_free(&trace, first);
    struct span growths[] = {{0, 128, 1, NEVER}, {128, 872, 2, NEVER}};
    struct recording recording = {&trace, (int64_t[]){16, 128, NO_OFFSET}, 3, growths, 2, 1000,
                                  false};
    struct sketch sketch = sketch_make(&recording, 0);
    const uint64_t accounts[] = {100, 28, 0, 0, 300, 28, 0, 672, 200, 0, 128, 672};
    check_packed(&sketch.accounts, accounts, COUNT_OF(accounts));
    CHECK_EQ(sketch.row_bytes, 101);
    CHECKF(strncmp(sketch.cells.text, "aaBFbX", 6) == 0, "%s", sketch.cells.text);
    sketch_free(&sketch);
    trace_free(&trace);
}

TEST(a_librarys_pages_are_closed_up_and_join_when_first_covered) {
    struct trace trace = {0};
    trace_add_malloc(&trace, 5000);
    trace_add_malloc(&trace, 8);
    trace_add_malloc(&trace, 8);
    int64_t far = (int64_t)1 << 46, offsets[] = {far + 16, 40960 + 32, far + 6000};
    struct recording recording = {.trace = &trace, .offsets = offsets, .done = 3};
    recording_close_up_pages(&recording);
    CHECK(offsets[0] == 4096 + 16 && offsets[1] == 32 && offsets[2] == 4096 + 6000);
    CHECK(recording.heap == 3 * 4096 && recording.growth_count == 2);
    CHECK(recording.growths[1].offset == 0 && recording.growths[1].born == 2);
    free(recording.growths);
    trace_free(&trace);
}

struct tally {
    size_t exact, sketched;
};

static struct tally draw_within(const struct results *results, size_t budget) {
    char *text;
    size_t length;
    struct json_writer json = {.out = xmemstream(&text, &length)};
    put_pictures(&json, NULL, results, budget);
    fclose(json.out);
    CHECKF(length <= budget, "%zu bytes in a budget of %zu", length, budget);
    struct json pictures;
    CHECK(json_parse(text, length, "pictures", &pictures, &(struct error){0}));
    struct tally tally = {0};
    for (size_t i = 0; i < pictures.count; i++) {
        tally.exact += json_text(&pictures.items[i], "places") != NULL;
        tally.sketched += json_text(&pictures.items[i], "cells") != NULL;
    }
    json_free(&pictures);
    free(text);
    return tally;
}

TEST(pictures_give_up_detail_to_stay_in_their_budget) {
    struct trace trace = {.name = xstrdup("ramp"), .weight = WEIGHT_BOTH};
    struct rng rng = {1};
    for (int i = 0; i < 4000; i++)
        trace_add_malloc(&trace, rng_between(&rng, 1, 900));
    struct subjects subjects = {0};
    struct suite suite = {.traces = &trace, .count = 1};
    struct settings settings = {.course = &OUR_COURSE, .max_globals = UINT64_MAX};
    struct results results;
    struct error error;
    CHECK(subjects_add_named(&subjects, "tlsf,buddy,libc", &error));
    CHECK(session_run(&subjects, &suite, &settings, &results, &error));
    CHECK_EQ(draw_within(&results, 500000).exact, 3);
    struct tally some = draw_within(&results, 42000);
    CHECK(some.exact > 0 && some.sketched > 0 && some.exact + some.sketched == 3);
    CHECK_EQ(draw_within(&results, 10000).sketched, 3);
    CHECK_EQ(draw_within(&results, 2000).sketched, 1);
    results_free(&results);
    subjects_free(&subjects);
    trace_free(&trace);
}
