/* The trace reader: every form of docs/traces.md, and damaged files. */
#include <stdlib.h>

#include "base/memory.h"
#include "tests/check.h"
#include "tests/mutate.h"
#include "trace/trace.h"

static struct error error;

static bool parse(const char *text, size_t length, struct trace *trace) {
    struct lines lines;
    lines_from_memory(&lines, text, length, "t.rep");
    bool ok = trace_read_lines(&lines, trace, &error);
    lines_close(&lines);
    return ok;
}

static char *written(const struct trace *trace) {
    char *text;
    size_t length;
    FILE *out = xmemstream(&text, &length);
    trace_write(trace, out);
    fclose(out);
    return text;
}

/* `ops` is what the file must mean, with blocks numbered in order of birth. */
static void expect(const char *file, const char *ops, const char *note) {
    struct trace trace;
    CHECKF(parse(file, strlen(file), &trace), "%s", error.text);
    char *text = written(&trace);
    CHECK_TEXT(strpbrk(text, "arf"), ops);
    if (note)
        CHECK_CONTAINS(trace.note, note);
    else
        CHECK(!trace.note);
    free(text);
    trace_free(&trace);
}

static void expect_error(const char *file, const char *message) {
    struct trace trace;
    CHECKF(!parse(file, strlen(file), &trace), "accepted: %s", file);
    CHECK_CONTAINS(error.text, message);
}

TEST(files_as_editors_save_them_mean_the_same) {
    static const char *const FILES[] = {
        "100\n1\n3\n1\na 0 8\nr 0 9\nf 0\n",
        "100\r\n1\r\n3\r\n1\r\na 0 8\r\nr 0 9\r\nf 0\r\n",
        "100\r1\r3\r1\ra 0 8\rr 0 9\rf 0\r",
        "\xef\xbb\xbf# title\n\n100 1 3 1\n  A\t0\t8  \n\nR 0 9# grow\nF 0",
        "a 0 8\nw 0 8\nr 0 9\nf 0\n",
        "100\n1\n4\n1\na 0 8\nw 0 8\nr 0 9\nf 0\n",
        "a 18446744073709551615 8\nr 18446744073709551615 9\nf 18446744073709551615\n",
    };
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        expect(FILES[i], "a 0 8\nr 0 9\nf 0\n", NULL);
}

TEST(odd_ops_have_their_stated_meaning) {
    expect("f -1\nf 7\nf 7\n", "f -1\nf -1\nf -1\n", NULL);
    expect("a 5 1\nf 5\nr 5 2\nf 5\na 5 3\n", "a 0 1\nf 0\nr 1 2\nf 1\na 2 3\n", NULL);
    expect("a 0 1\nr 0 0\nf 0\n", "a 0 1\nr 0 0\nf 0\n", NULL);
    expect("a 0 1\nr 0 0\na 0 5000000000\n", "a 0 1\nr 0 0\na 1 5000000000\n", NULL);
    expect("a 1 1\na 0 2\na 2 3\nf 1\nf 2\n", "a 0 1\na 1 2\na 2 3\nf 0\nf 2\n", NULL);
    expect("1 2 2 0\na 0 7\na 1\n", "a 0 7\na 1 7\n", NULL);
}

TEST(counts_in_the_header_are_not_trusted) {
    expect("100 1 1 1\na 0 1\nf 0\n", "a 0 1\nf 0\n", "all are replayed");
    expect("1 1 1 99\na 9 1\n", "a 0 1\n", "ids up to 9");
    expect("1 1 1 0\na 0 1\nnonsense\n", "a 0 1\n", "stopped after");
    expect("100 99999999999999 1 1\na 0 1\n", "a 0 1\n", NULL);
}

TEST(errors_name_the_line_and_show_it) {
    expect_error("a 0 1\nf 0\nf 0\n", "t.rep:3: id 0 was already freed, on line 2\n    f 0");
    expect_error("a 0 1\r\n\r\na 0 2\r\n", "t.rep:3: id 0 is still live, from line 1");
    expect_error("a 0 -5\n", "t.rep:1: the size is negative");
    expect_error("f -2\n", "the id is negative");
    expect_error("a 0 18446744073709551616\n", "the size is too large");
    expect_error("a 0 4611686018427387904\na 1 1\n", "t.rep:2: the live blocks come to more");
    expect_error("a 0 1,000\n", "not a whole number");
    expect_error("a 0 1 2\n", "text after the op");
    expect_error("x 0 1\n", "unknown op");
    expect_error("100 1 1 1\na 0\n", "t.rep:2: the size is missing");
    expect_error("100\n1\na 0 1\n", "the header has 2 of its 4 numbers");
    expect_error("100 1 99999999999 1\na 0 1\n", "cut short");
    expect_error("# nothing\n", "empty");
    expect_error("", "empty");
}

TEST(utf16_is_named) {
    struct trace trace;
    CHECK(!parse("\xff\xfe"
                 "a\0 \0",
                 6, &trace));
    CHECK_CONTAINS(error.text, "UTF-16");
}

TEST(peak_and_limit) {
    static const char FILE_TEXT[] = "a 0 8\na 1 24\nf 0\nr 1 30\n";
    struct trace trace;
    CHECK(parse(FILE_TEXT, strlen(FILE_TEXT), &trace));
    CHECK_EQ(trace_peak(&trace, 1), 32);
    CHECK_NEAR(trace_util_limit(&trace, 16), 32.0 / 48, 1e-12);
    trace_free(&trace);
}

static bool survives_a_round_trip(const char *bytes, size_t length) {
    struct trace first, second;
    if (!parse(bytes, length, &first)) {
        CHECK_CONTAINS(error.text, "t.rep:");
        return false;
    }
    char *text = written(&first);
    CHECKF(parse(text, strlen(text), &second), "%s", error.text);
    CHECK_EQ(second.op_count, first.op_count);
    CHECK(memcmp(first.ops, second.ops, first.op_count * sizeof *first.ops) == 0);
    free(text);
    trace_free(&first);
    trace_free(&second);
    return true;
}

TEST(fuzz) {
    static const char SAMPLE[] = "1\n3\n9\n0\na 0 24\na 1\nr 0 100\nf 1\nf -1\n# note\n"
                                 "r 2 8\nr 0 0\nw 2 1\nf 0\n";
    fuzz(SAMPLE, strlen(SAMPLE), 3000, survives_a_round_trip);
}
