#include "grade/feedback.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"
#include "report/report.h"

/* An allocator's own printing comes first and can be long, so the end is what is kept. */
enum { LONGEST_DIAGNOSIS = 48 << 10 };

static double in_tenths(double figure) {
    return isfinite(figure) ? round(10 * figure) / 10 : 0;
}

static void print_feedback(FILE *out, const struct submission *submission, const char *diagnosis) {
    const struct mark *mark = &submission->mark;
    size_t length = strlen(diagnosis);
    if (submission->source && submission->remark)
        put_lines(out, "Note: ", submission->remark);
    if (length > LONGEST_DIAGNOSIS) {
        fputs("(Only the end of the output is shown.)\n", out);
        diagnosis += length - LONGEST_DIAGNOSIS;
        diagnosis += strcspn(diagnosis, "\n");
    }
    put_lines(out, "", diagnosis);
    fprintf(out, "\nScore: %.1f/100%s\n", in_tenths(mark->score),
            mark->score == mark->hidden_score && mark->score != mark->public_score
                ? ", on the hidden variants"
                : "");
}

void feedback_for_autolab(FILE *out, const struct submission *submission, const char *diagnosis) {
    const struct mark *mark = &submission->mark;
    print_feedback(out, submission, diagnosis);
    print_autolab_figures(out, in_tenths(mark->score), mark->kops, mark->util);
}

/* ---- Gradescope ---- */

static void begin_test(struct json_writer *json, const char *name, bool passed,
                       const char *output) {
    json_begin_object(json, NULL);
    json_put_string(json, "name", name);
    json_put_string(json, "status", passed ? "passed" : "failed");
    json_put_string(json, "output", output ? output : "");
    json_put_string(json, "visibility", "visible");
}

/* The score is not a sum over traces, so the first test holds all of it. */
static void put_test(struct json_writer *json, const char *name, bool passed, const char *output) {
    begin_test(json, name, passed, output);
    json_put_real(json, "score", 0);
    json_put_real(json, "max_score", 0);
    json_end_object(json);
}

static void put_score_test(struct json_writer *json, const struct submission *submission,
                           const char *diagnosis) {
    char *text;
    size_t length;
    FILE *out = xmemstream(&text, &length);
    print_feedback(out, submission, diagnosis);
    fclose(out);
    begin_test(json, "Score", submission->mark.valid, text);
    json_put_real(json, "score", in_tenths(submission->mark.score));
    json_put_real(json, "max_score", 100);
    json_end_object(json);
    free(text);
}

static void put_trace_test(struct json_writer *json, const struct json *trace) {
    const char *name = json_text(trace, "trace"),
               *failure = json_text(json_get(trace, "failure"), "message");
    bool passed = json_get(trace, "valid")->truth;
    char *figures = xformat("Utilization %.1f%%", in_tenths(100 * json_number(trace, "util")));
    put_test(json, name ? path_name(name) : "", passed,
             passed    ? figures
             : failure ? failure
                       : "Not run to its end");
    free(figures);
}

static void put_tests(struct json_writer *json, const struct submission *submission,
                      const char *diagnosis) {
    const struct json *run = mark_run(&submission->mark);
    const struct json *failures = json_get(run, "failures"), *traces = json_get(run, "traces");
    json_begin_array(json, "tests");
    put_score_test(json, submission, diagnosis);
    for (size_t i = 0; i < failures->count; i++) {
        const struct json *failure = &failures->items[i];
        const char *test = json_text(failure, "test");
        put_test(json, test ? test : json_text(failure, "kind"), false,
                 json_text(failure, "message"));
    }
    for (size_t i = 0; i < traces->count && submission->mark.lab; i++)
        put_trace_test(json, &traces->items[i]);
    json_end_array(json);
}

static void put_standing(struct json_writer *json, const char *name, double value,
                         const char *order) {
    json_begin_object(json, NULL);
    json_put_string(json, "name", name);
    json_put_real(json, "value", in_tenths(value));
    json_put_string(json, "order", order);
    json_end_object(json);
}

static void put_leaderboard(struct json_writer *json, const struct mark *mark) {
    json_begin_array(json, "leaderboard");
    put_standing(json, "Score", mark->score, "desc");
    put_standing(json, "Utilization", 100 * mark->util, "desc");
    if (isfinite(mark->cost))
        put_standing(json, "Cost", mark->cost, "asc");
    if (isfinite(mark->kops))
        put_standing(json, "Kops", mark->kops, "desc");
    json_end_array(json);
}

void feedback_for_gradescope(FILE *out, const struct submission *submission,
                             const char *diagnosis) {
    const struct mark *mark = &submission->mark;
    struct json_writer json = {.out = out, .indented = 2};
    json_begin_object(&json, NULL);
    json_put_real(&json, "score", in_tenths(mark->score));
    json_put_string(&json, "output", mark->cause ? mark->cause : "Every test passed.");
    json_put_string(&json, "output_format", "text"); /* by default it would be taken as HTML */
    put_tests(&json, submission, diagnosis);
    put_leaderboard(&json, mark);
    json_end_object(&json);
}
