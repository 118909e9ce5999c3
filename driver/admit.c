#include "driver/admit.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "clock.h"
#include "driver/explain.h"

static void add_failure(struct run *run, struct failure *failure) {
    PUSH(run->failures.items, run->failures.count, failure);
}

static const char *start_of_line(const char *text, const char *within) {
    while (within > text && within[-1] != '\n')
        within--;
    return within;
}

/* The compiler's messages have been shown whole. The result keeps the first error among them, or
 * what came just before one that only says that the linker failed. */
static struct failure *compile_failure(const char *messages) {
    messages += strspn(messages, "\n");
    const char *error = strstr(messages, "error");
    const char *line = error ? start_of_line(messages, error) : messages;
    if (error && line > messages &&
        (starts_with(error, "error: ld ") || starts_with(error, "error: linker ")))
        line = start_of_line(messages, line - 1);
    return failure_saying(FAIL_COMPILE,
                          xformat("It does not compile: %.*s", (int)strcspn(line, "\n"), line));
}

static enum ending try_loading(struct run *run, const struct settings *settings,
                               struct error *error) {
    static const struct trace EMPTY;
    struct plan plan;
    if (!plan_make(&EMPTY, &plan, error))
        return ENDED_IN_ERROR;
    struct trial trial;
    trial_prepare(&trial, run->subject, &plan, settings);
    enum ending ending = trial_request(&trial, REQUEST_LOAD, error);
    trial_end(&trial);
    if (ending == ENDED_IN_FAILURE && run->subject->kind == SUBJECT_LIBRARY) {
        const char *why = trial.outcome.verdict.text;
        error_set(error, "%s cannot be run: %s", run->subject->path, *why ? why : "it crashed");
        ending = ENDED_IN_ERROR;
    } else if (ending == ENDED_IN_FAILURE) {
        add_failure(run, failure_of(&trial, settings));
    }
    plan_free(&plan);
    return ending;
}

static void check_globals(struct run *run, uint64_t limit) {
    const struct symbols *symbols = &run->subject->symbols;
    const struct symbol *largest = NULL;
    uint64_t total = 0;
    for (size_t i = 0; i < symbols->count; i++) {
        const struct symbol *symbol = &symbols->items[i];
        if (!symbol_is_users_variable(symbol))
            continue;
        total += symbol->size;
        largest = largest && largest->size >= symbol->size ? largest : symbol;
    }
    if (!largest || total <= limit)
        return;
    struct failure *failure = failure_saying(
        FAIL_RULE, xformat("Its globals take %s bytes, which breaks the rule %s: at most %s, since "
                           "metadata belongs in the heap. The largest is %s, with %s.",
                           count_text(total).text, rule_name(RULE_GLOBALS), count_text(limit).text,
                           largest->name, count_text(largest->size).text));
    failure->rule = rule_name(RULE_GLOBALS);
    add_failure(run, failure);
}

/* A file begun afresh has no mark of this lab, and would pass a weaker test without a word. */
static void note_guessed_lab(struct run *run) {
    const struct subject *subject = run->subject;
    bool guessed = subject->is_mm && subject->lab == &LABS[LAB_CLASSIC];
    for (size_t i = 0; i < subject->symbols.count; i++)
        guessed &= strcmp(subject->symbols.items[i].name, "team") != 0;
    if (guessed)
        strings_add(&run->notes,
                    "%s has no mark of any lab, so it is held to the classic one's contract, "
                    "which asks least. If it is for this lab, use MM_ALIGNMENT from mm.h, or "
                    "define mm_calloc.",
                    subject->path);
}

enum ending admit(struct run *run, const struct settings *settings, struct error *error) {
    enum compiled compiled = subject_open(run->subject, error);
    if (compiled != COMPILED && settings->deadline > 0 && clock_now() >= settings->deadline)
        return ENDED_BY_DEADLINE;
    if (compiled == UNAVAILABLE)
        return ENDED_IN_ERROR;
    if (compiled == REJECTED) {
        add_failure(run, compile_failure(error->text));
        return ENDED_IN_FAILURE;
    }
    run->alignment = alignment_for(run->subject, settings);
    note_guessed_lab(run);
    enum ending ending = try_loading(run, settings, error);
    if (ending == ENDED_WELL)
        check_globals(run, settings->max_globals);
    return ending;
}
