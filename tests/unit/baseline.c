/* Setting results against a baseline: the rule for noise, and what is paired with what. */
#include <stdlib.h>

#include "report/baseline.h"
#include "tests/check.h"
#include "tests/mutate.h"

static struct baseline old = {.path = "old"};
static struct json now;
static struct changes changes;

/* The text has ' for ". */
static void parse(const char *runs, struct json *root) {
    char *text = xformat("{'format': 1, 'runs': [%s]}", runs);
    struct error error;
    for (char *quote; (quote = strchr(text, '\''));)
        *quote = '"';
    json_free(root);
    CHECKF(json_parse(text, strlen(text), "runs", root, &error), "%s", error.text);
    free(text);
}

static void compare_runs(const char *before, const char *after) {
    changes_free(&changes);
    parse(before, &old.root);
    parse(after, &now);
    changes = changes_find(&old, &now);
}

#define RUN(name, traces) "{'allocator': '" name "', 'lab': 'ours', 'traces': [" traces "]}"
#define TRACE(name, figures) "{'trace': '" name "', " figures "}"
#define FOUR(figures)                                                                              \
    TRACE("a", figures) "," TRACE("b", figures) "," TRACE("c", figures) "," TRACE("d", figures)

static enum trend trend_of(enum measure measure, const char *before, const char *after) {
    char *one = xformat(RUN("mm", TRACE("t", "%s")), before);
    char *other = xformat(RUN("mm", TRACE("t", "%s")), after);
    compare_runs(one, other);
    free(one);
    free(other);
    CHECK_EQ(changes.runs->total.of[measure].trend, changes.runs->traces->of[measure].trend);
    return changes.runs->total.of[measure].trend;
}

TEST(baseline_takes_speed_over_libcs_and_allows_for_the_spread) {
    const char *before = "'over_libc': 1, 'kops': 100";
    CHECK_EQ(trend_of(MEASURE_SPEED, before, "'over_libc': 1.1, 'kops': 900"), TREND_NOISE);
    CHECK_EQ(trend_of(MEASURE_SPEED, before, "'over_libc': 1.2, 'kops': 10"), TREND_BETTER);
    CHECK_EQ(trend_of(MEASURE_SPEED, before, "'over_libc': 0.8"), TREND_WORSE);
    CHECK_EQ(trend_of(MEASURE_SPEED, before, "'over_libc': 0.8, 'spread': 0.2"), TREND_NOISE);
    CHECK_EQ(trend_of(MEASURE_SPEED, "'over_libc': 0.8, 'libc_spread': 0.2", before), TREND_NOISE);
    CHECK_EQ(trend_of(MEASURE_SPEED, before, "'over_libc': null"), TREND_UNKNOWN);
}

TEST(baseline_finds_a_change_over_many_traces_that_is_noise_in_each) {
    compare_runs(RUN("mm", FOUR("'over_libc': 2")), RUN("mm", FOUR("'over_libc': 2.2")));
    CHECK_EQ(changes.runs->traces->of[MEASURE_SPEED].trend, TREND_NOISE);
    CHECK_EQ(changes.runs->total.of[MEASURE_SPEED].trend, TREND_BETTER);
    CHECK_NEAR(changes.runs->total.of[MEASURE_SPEED].after, 2.2, 1e-9);
}

TEST(baseline_takes_utilization_and_cost_as_exact_but_for_a_library) {
    CHECK_EQ(trend_of(MEASURE_UTIL, "'util': 0.5", "'util': 0.5"), TREND_SAME);
    CHECK_EQ(trend_of(MEASURE_UTIL, "'util': 0.5", "'util': 0.4999"), TREND_WORSE);
    CHECK_EQ(trend_of(MEASURE_COST, "'cost': 20", "'cost': 19.99"), TREND_BETTER);
    compare_runs("{'allocator': 'libc', 'traces': [" TRACE("t", "'util': 0.5") "]}",
                 "{'allocator': 'libc', 'traces': [" TRACE("t", "'util': 0.499") "]}");
    CHECK_EQ(changes.runs->total.of[MEASURE_UTIL].trend, TREND_NOISE);
}

TEST(baseline_pairs_traces_by_path_then_by_name_if_their_contents_agree) {
    /* clang-format off */
    compare_runs(RUN("mm", TRACE("a/t", "'util': 0.1") "," TRACE("b/t", "'util': 0.2") ","
                           TRACE("u", "'ops': 5") "," TRACE("v", "'peak_payload': 5")),
                 RUN("mm", TRACE("c/t", "'util': 0.9") "," TRACE("a/t", "'util': 0.9") ","
                           TRACE("u", "'ops': 6") "," TRACE("v", "'peak_payload': 6")));
    /* clang-format on */
    CHECK_EQ(changes.runs->trace_count, 2);
    CHECK_NEAR(changes.runs->traces[0].of[MEASURE_UTIL].before, 0.2, 0);
    CHECK_NEAR(changes.runs->traces[1].of[MEASURE_UTIL].before, 0.1, 0);
}

TEST(baseline_pairs_runs_by_name_or_one_with_one) {
    compare_runs(RUN("libc", "") "," RUN("mm", ""), RUN("new.c", "") "," RUN("libc", ""));
    CHECK_TEXT(changes.runs[0].old_name, "mm");
    CHECK_TEXT(changes.runs[1].old_name, "libc");
    compare_runs(RUN("v1/a.c", "") "," RUN("fast", ""), RUN("tlsf", "") "," RUN("v2/a.c", ""));
    CHECK_EQ(changes.run_count, 1);
    CHECK_TEXT(changes.runs->old_name, "v1/a.c");
}

static const char SAMPLE[] =
    "{\"format\":1,\"machine\":{\"cpu\":\"x\",\"l2\":8192},\"runs\":[{\"allocator\":\"mm\","
    "\"valid\":true,\"bits\":64,\"traces\":[{\"trace\":\"a\",\"valid\":true,\"ops\":3,\"util\":0.5,"
    "\"over_libc\":1.5,\"spread\":0.1,\"cost\":20},{\"trace\":\"b\",\"valid\":false}]}]}";

static bool shows(const char *bytes, size_t length) {
    struct error error;
    json_free(&old.root);
    if (!json_parse(bytes, length, "old", &old.root, &error) || !baseline_check(&old, &error))
        return false;
    char *text;
    FILE *out = xmemstream(&text, &length);
    struct changes found = changes_find(&old, &now);
    print_changes(out, &found, true);
    put_changes_json(&(struct json_writer){.out = out}, NULL, &found);
    fclose(out);
    CHECKF(!strstr(text, "nan%") && !strstr(text, "inf%") && !strchr(text, '\033'), "%s", text);
    changes_free(&found);
    free(text);
    return true;
}

TEST(baseline_survives_fuzzing) {
    CHECK(json_parse(SAMPLE, strlen(SAMPLE), "now", &now, &(struct error){{0}}));
    fuzz(SAMPLE, strlen(SAMPLE), 10000, shows);
}
