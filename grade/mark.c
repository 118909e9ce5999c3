#include "grade/mark.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"

const struct json *mark_run(const struct mark *mark) {
    return json_at(json_get(&mark->report, "runs"), 0);
}

struct mark mark_of_failure(const char *kind, char *cause) {
    return (struct mark){.hidden_score = NAN,
                         .util = NAN,
                         .kops = NAN,
                         .over_libc = NAN,
                         .cost = NAN,
                         .bits = NAN,
                         .kind = kind,
                         .cause = cause};
}

/* ---- The cause ---- */

struct lead {
    const struct json *failure;
    const char *where; /* a trace, a contract test, or NULL */
};

static void consider(struct lead *lead, const struct json *failure, const char *where) {
    bool first = !lead->failure, better = !first && json_get(lead->failure, "repeat")->truth &&
                                          !json_get(failure, "repeat")->truth;
    if (json_text(failure, "kind") && json_text(failure, "message") && (first || better))
        *lead = (struct lead){failure, where};
}

/* The first failure that mdriver explains in full. */
static struct lead leading_failure(const struct json *run) {
    const struct json *traces = json_get(run, "traces"), *others = json_get(run, "failures");
    struct lead lead = {0};
    for (size_t i = 0; i < traces->count; i++)
        consider(&lead, json_get(&traces->items[i], "failure"),
                 json_text(&traces->items[i], "trace"));
    for (size_t i = 0; i < others->count; i++)
        consider(&lead, &others->items[i], json_text(&others->items[i], "test"));
    if (!lead.failure)
        consider(&lead, json_get(json_get(run, "holdout"), "failure"), "a hidden variant");
    return lead;
}

/* Onto one line, and without the submission's folder before each name of a file. */
static void tidy(char *text, const char *source) {
    size_t folder = (size_t)(path_name(source) - source);
    char *to = text;
    for (const char *from = text; *from;) {
        if (folder > 1 && strncmp(from, source, folder) == 0)
            from += folder;
        else if ((*to++ = *from++) == '\n')
            to[-1] = ' ';
    }
    *to = '\0';
}

/* A contract test's message first says what the test asks, which its name says as well. */
static char *cause_of(struct lead lead) {
    const char *message = json_text(lead.failure, "message"),
               *line = json_text(lead.failure, "source");
    if (json_text(lead.failure, "test") && strchr(message, '\n'))
        message = strchr(message, '\n') + 1;
    return xformat("%s%s%s%s%s%s", line ? line : "", line ? ", " : "", lead.where ? "on " : "",
                   lead.where ? path_name(lead.where) : "", lead.where ? ": " : "", message);
}

static void find_cause(struct mark *mark, const char *source) {
    struct lead lead = leading_failure(mark_run(mark));
    if (lead.failure) {
        mark->kind = json_text(lead.failure, "kind");
        mark->cause = cause_of(lead);
        tidy(mark->cause, source);
    } else if (mark->timed_out) {
        mark->kind = "timeout";
        mark->cause = xstrdup("it did not finish in the time that --timeout allows");
    }
}

/* ---- The figures ---- */

bool mark_read(const char *path, const char *source, bool count_hidden, struct mark *mark) {
    *mark = (struct mark){0};
    if (!is_file(path) || !json_read(path, &mark->report, &(struct error){{0}}))
        return false;
    const struct json *run = mark_run(mark), *holdout = json_get(run, "holdout");
    if (json_get(run, "valid")->type != JSON_BOOL) {
        mark_free(mark);
        return false;
    }
    mark->timed_out = json_get(&mark->report, "timed_out")->truth;
    mark->valid = json_get(run, "valid")->truth && !mark->timed_out;
    mark->stands_out = json_get(holdout, "stands_out")->truth;
    mark->public_score = mark->timed_out ? 0 : json_number(run, "score");
    mark->hidden_score = mark->timed_out ? NAN : json_number(holdout, "score");
    mark->score = count_hidden && mark->public_score > 0 ? mark->hidden_score : mark->public_score;
    mark->util = json_number(run, "util");
    mark->kops = json_number(run, "kops");
    mark->over_libc = json_number(run, "over_libc");
    mark->cost = json_number(run, "cost");
    mark->bits = json_number(run, "bits");
    mark->lab = json_text(run, "lab");
    find_cause(mark, source);
    return true;
}

/* A file that does not compile has no lab yet, and may assert the size of a pointer. */
bool mark_may_need_32_bits(const struct mark *mark) {
    if (mark->valid || mark->timed_out || mark->bits != 64)
        return false;
    return mark->lab ? strcmp(mark->lab, "classic") == 0
                     : mark->cause && !strstr(mark->cause, "did not finish");
}

static size_t count_passed(const struct mark *mark) {
    const struct json *run = mark_run(mark), *traces = json_get(run, "traces");
    size_t passed = json_get(run, "contract_passed")->count;
    for (size_t i = 0; i < traces->count; i++)
        passed += json_get(&traces->items[i], "valid")->truth;
    return passed;
}

bool mark_is_better(const struct mark *mark, const struct mark *other) {
    bool classic = mark->lab && strcmp(mark->lab, "classic") == 0;
    return classic && (mark->valid || count_passed(mark) > count_passed(other));
}

void mark_free(struct mark *mark) {
    json_free(&mark->report);
    free(mark->cause);
    *mark = (struct mark){0};
}
