/* The JSON reader and writer. */
#include <stdlib.h>

#include "base/json_read.h"
#include "base/memory.h"
#include "base/rng.h"
#include "base/text.h"
#include "tests/check.h"
#include "tests/mutate.h"

static struct json parsed(const char *text) {
    struct json root;
    struct error error;
    CHECKF(json_parse(text, strlen(text), "j", &root, &error), "%s in %s", error.text, text);
    return root;
}

static char *written(const struct json *tree, int indented) {
    char *text;
    size_t length;
    FILE *out = xmemstream(&text, &length);
    json_put_tree(&(struct json_writer){.out = out, .indented = indented}, NULL, tree);
    fclose(out);
    return text;
}

static void check_rewritten(const char *text, int indented, const char *expected) {
    struct json root = parsed(text);
    char *again = written(&root, indented);
    CHECK_TEXT(again, expected);
    free(again);
    json_free(&root);
}

static void check_refused(const char *text, size_t length, const char *message) {
    struct json root;
    struct error error;
    CHECKF(!json_parse(text, length, "j", &root, &error), "%s was accepted", text);
    CHECK_CONTAINS(error.text, message);
}

TEST(json_values_are_found_and_absent_ones_are_null) {
    struct json root = parsed("\xef\xbb\xbf {\"a\": [1, -2.5e2, true],\r\n\t\"b\": \"x\"} ");
    CHECK_NEAR(json_at(json_get(&root, "a"), 1)->number, -250, 0);
    CHECK(json_at(json_get(&root, "a"), 2)->truth);
    CHECK_TEXT(json_text(&root, "b"), "x");
    CHECK(!json_text(&root, "a") && isnan(json_number(&root, "b")));
    CHECK_EQ(json_get(json_at(json_get(&root, "c"), 3), "d")->type, JSON_NULL);
    CHECK_EQ(json_get(json_get(&root, "a"), "a")->type, JSON_NULL);
    json_free(&root);
}

TEST(json_escapes_are_decoded_and_markup_is_escaped) {
    check_rewritten("\"\\u00e9\\u20AC\\ud83d\\ude00\\/\"", 0, "\"é€😀/\"");
    check_rewritten("\"\\\"\\\\\\n\\t\\b</script>&\"", 0,
                    "\"\\\"\\\\\\n\\u0009\\u0008\\u003c/script\\u003e\\u0026\"");
    check_rewritten("\"\\ud800x\\u0000\"", 0, "\"\xef\xbf\xbdx\xef\xbf\xbd\"");
    check_rewritten("\"\xc3(\xc0\x80\"", 0, "\"\\ufffd(\\ufffd\\ufffd\"");
}

TEST(json_is_indented_down_to_the_depth_asked_for) {
    const char *text = "{\"a\":[1,0.25,null],\"b\":{},\"c\":false}\n";
    check_rewritten(text, 0, text);
    check_rewritten(text, 1, "{\n  \"a\": [1, 0.25, null],\n  \"b\": {},\n  \"c\": false\n}\n");
}

TEST(json_numbers_are_written_in_full_or_as_null) {
    char *text;
    size_t length;
    struct json_writer json = {.out = xmemstream(&text, &length)};
    json_begin_array(&json, NULL);
    json_put_count(&json, NULL, UINT64_MAX);
    json_put_integer(&json, NULL, INT64_MIN);
    json_put_real(&json, NULL, 1.1e-7);
    json_put_real(&json, NULL, NAN);
    json_put_real(&json, NULL, -INFINITY);
    json_end_array(&json);
    fclose(json.out);
    CHECK_TEXT(text, "[18446744073709551615,-9223372036854775808,1.1e-07,null,null]\n");
    free(text);
}

TEST(bad_json_is_refused_with_its_line_and_cause) {
    static const char *const CASES[][2] = {
        {"", "j:1: the JSON ends too soon"},
        {"[1,\n2,\n]", "j:3: expected a JSON value"},
        {"{\"a\" 1}", "expected ':'"},
        {"{a: 1}", "expected a name"},
        {"[1 2]", "expected ','"},
        {"[1}", "expected ','"},
        {"\"a\nb\"", "not closed"},
        {"\"\\x41\"", "bad \\ escape"},
        {"\"\\u12\"", "bad \\ escape"},
        {"\"\\", "bad \\ escape"},
        {"[1e999]", "too large"},
        {"[0x10]", "expected a JSON value"},
        {"[-inf]", "expected a JSON value"},
        {"[.5]", "expected a JSON value"},
        {"{} {}", "more text"},
        {"\xff\xfe{", "UTF-16"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        check_refused(CASES[i][0], strlen(CASES[i][0]), CASES[i][1]);
    check_refused("{}\0x", 4, "more text");
}

TEST(json_nests_to_its_limit_and_no_deeper) {
    char text[131] = {0};
    memset(text, '[', 65);
    memset(text + 65, ']', 64);
    struct json root = parsed(text + 1);
    json_free(&root);
    text[129] = ']';
    check_refused(text, 130, "more than 64 levels");
}

TEST(any_bytes_become_a_json_string_that_keeps_what_was_utf8) {
    struct rng rng = {1};
    for (int round = 0; round < 5000; round++) {
        char bytes[5] = {0};
        bool is_utf8 = true;
        for (size_t i = 0; i < 4; i++)
            bytes[i] = (char)rng_next(&rng);
        for (const char *at = bytes; is_utf8 && *at; at += utf8_length(at))
            is_utf8 = utf8_length(at) > 0;
        char *text = written(&(struct json){.type = JSON_STRING, .text = bytes}, 0);
        struct json root = parsed(text);
        CHECK(!strpbrk(text, "<>&\n") && is_utf8 == (strcmp(root.text, bytes) == 0));
        json_free(&root);
        free(text);
    }
}

/* Writing may round a number or replace a byte, but only the first time. */
static bool round_trips(const char *bytes, size_t length) {
    struct json root;
    struct error error;
    if (!json_parse(bytes, length, "j", &root, &error)) {
        CHECK(starts_with(error.text, "j:") && root.count == 0);
        return false;
    }
    char *first = written(&root, 2);
    struct json again = parsed(first);
    char *second = written(&again, 0);
    CHECK(again.type == root.type && again.count == root.count);
    check_rewritten(second, 0, second);
    json_free(&root);
    json_free(&again);
    free(first);
    free(second);
    return true;
}

TEST(json_survives_fuzzing) {
    static const char SAMPLE[] =
        "{\"a\": [1, -0.5e-3, 123456789012, true, false, null, [[]], {}],\n"
        " \"\\u00e9\\n\": \"x\\ud83d\\ude00\\\\ é\", \"o\": {\"p\": \"\"}}";
    fuzz(SAMPLE, strlen(SAMPLE), 20000, round_trips);
}
