/* The shared plumbing. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/lines.h"
#include "base/map.h"
#include "base/number.h"
#include "base/process.h"
#include "base/rng.h"
#include "base/text.h"
#include "fsecs.h"
#include "tests/check.h"

static uint64_t size_of(const char *text) {
    uint64_t value;
    CHECKF(parse_size(text, &value), "%s is refused", text);
    return value;
}

TEST(sizes_take_units) {
    CHECK_EQ(size_of("4096"), 4096);
    CHECK_EQ(size_of("64k"), 65536);
    CHECK_EQ(size_of("1.5M"), 3 << 19);
    CHECK_EQ(size_of("2GiB"), (uint64_t)2 << 30);
    CHECK_EQ(size_of("1T"), (uint64_t)1 << 40);
    static const char *const BAD[] = {
        "", "K", "-1", "1X", "1 2", "nan", "18446744073709551616", "99999999T"};
    for (size_t i = 0; i < COUNT_OF(BAD); i++)
        CHECKF(!parse_size(BAD[i], &(uint64_t){0}), "%s is taken", BAD[i]);
}

TEST(numbers_read_well) {
    CHECK_TEXT(count_text(1234567).text, "1,234,567");
    CHECK_TEXT(count_text(999).text, "999");
    CHECK_TEXT(bytes_text(512).text, "512 B");
    CHECK_TEXT(bytes_text(3 << 19).text, "1.5 MiB");
}

TEST(the_map_agrees_with_an_array) {
    enum { KEYS = 500 };
    uint64_t values[KEYS] = {0};
    struct map map = {0};
    struct rng rng = {1};
    for (uint64_t turn = 1; turn < 50000; turn++) {
        uint64_t index = rng_below(&rng, KEYS), key = index << 40;
        const uint64_t *found = map_find(&map, key);
        CHECK_EQ(found ? *found : 0, values[index]);
        values[index] = rng_below(&rng, 2) ? turn : 0;
        if (values[index])
            *map_at(&map, key) = turn;
        else
            map_remove(&map, key);
    }
    map_free(&map);
}

TEST(lines_end_in_any_way) {
    static const char TEXT[] = "\xef\xbb\xbfone\r\ntwo\rthree\n\nfive";
    static const char *const LINES[] = {"one", "two", "three", "", "five"};
    struct lines lines;
    struct error error;
    lines_from_memory(&lines, TEXT, strlen(TEXT), "text");
    for (size_t i = 0; i < COUNT_OF(LINES); i++) {
        CHECK(lines_next(&lines, &error));
        CHECK_TEXT(lines.text, LINES[i]);
    }
    CHECK(!lines_next(&lines, &error) && !lines.failed);
    lines_close(&lines);
}

static void check_printed(void (*put)(FILE *, const char *), const char *text,
                          const char *expected) {
    char *printed;
    size_t length;
    FILE *out = xmemstream(&printed, &length);
    put(out, text);
    fclose(out);
    CHECK_TEXT(printed, expected);
    free(printed);
}

TEST(text_stays_text) {
    check_printed(put_visible, "caf\xc3\xa9\033\xff", "caf\xc3\xa9\\x1b\\xff");
    check_printed(put_csv_text, "plain", "plain");
    check_printed(put_csv_text, "a,\"b\"", "\"a,\"\"b\"\"\"");
    check_printed(put_shell_word, "a/b.c", "a/b.c");
    check_printed(put_shell_word, "it's $HOME", "'it'\\''s $HOME'");
}

TEST(a_discarded_output_leaves_the_old_file) {
    struct error error;
    struct outfile out;
    struct strings names = {0};
    size_t length;
    CHECK(write_file("kept", "old", 3, &error) && outfile_open(&out, "kept", &error));
    fputs("new", out.stream);
    outfile_discard(&out);
    char *text = read_file("kept", 100, &length, &error);
    CHECK_TEXT(text, "old");
    CHECK(list_directory(".", &names, &error) && names.count == 1);
    free(text);
    strings_free(&names);
}

TEST(a_captured_command_is_cut_in_time_and_in_size) {
    char shell[] = "sh", option[] = "-c", script[] = "echo 0123456789; sleep 100";
    struct captured run;
    struct error error;
    struct spawn spawn = {.argv = (char *[]){shell, option, script, NULL}};
    CHECK(process_capture(&spawn, 1, 4, &run, &error));
    CHECK(run.timed_out && WIFSIGNALED(run.status));
    CHECK(strlen(run.output) <= 4 && starts_with("0123", run.output));
    free(run.output);
}

TEST(a_time_is_the_lower_quartile) {
    double samples[] = {900, 2, 5, 1, 4, 3, 6, 8, 7};
    struct timing timing = fsecs_summarize(samples, COUNT_OF(samples));
    CHECK_NEAR(timing.secs, 3, 1e-9);
    CHECK_NEAR(timing.spread, (7 - 3) / 5.0, 1e-9);
}
