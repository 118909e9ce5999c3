#include "driver/contract.h"

#include <stdlib.h>
#include <string.h>

#include "driver/explain.h"

/* Advice costs no score, so it is not worth a long wait. */
static const double PATIENCE_FOR_ADVICE = 0.25;

static void file_failure(struct run *run, const struct contract_test *test, struct failure *failure,
                         bool required) {
    char *found = failure->message;
    failure->message =
        xformat("The contract test %s asks that %s.\n%s", test->name, test->demand, found);
    free(found);
    /* A function that is still to be written fails only the traces that call it. */
    struct failures *list =
        required && failure->kind != FAIL_MISSING ? &run->failures : &run->advice;
    PUSH(list->items, list->count, failure);
    run->subject->has_hung |= list == &run->failures && failure->kind == FAIL_TIMEOUT;
}

static enum ending run_test(struct run *run, const struct contract_test *test,
                            const struct settings *usual, struct error *error) {
    struct settings settings = contract_settings(test, usual);
    bool required = usual->only || test->level <= run->subject->lab->contract;
    if (run->subject->has_hung || (!required && run->failures.count > 0)) /* one fault is enough */
        return ENDED_WELL;
    struct plan plan;
    if (!plan_make(contract_trace(test, run->subject->m32), &plan, error))
        return ENDED_IN_ERROR;
    struct trial trial;
    trial_prepare(&trial, run->subject, &plan, &settings);
    trial.voice = usual->only                            ? VOICE_FIRST_REPLAY
                  : required && run->failures.count == 0 ? VOICE_ON_FAILURE
                                                         : VOICE_NEVER;
    if (!required)
        trial.link.patience = PATIENCE_FOR_ADVICE;
    enum ending ending = trial_check_once(&trial, error);
    if (ending == ENDED_IN_FAILURE)
        file_failure(run, test, failure_of(&trial, &settings), required);
    else if (ending == ENDED_WELL)
        strings_add(&run->passed, "%s", test->name);
    plan_free(&plan);
    return ending == ENDED_IN_FAILURE ? ENDED_WELL : ending;
}

enum ending contract_run(struct run *run, const struct settings *settings, struct error *error) {
    enum ending ending = ENDED_WELL;
    for (const struct contract_test *test = CONTRACT_TESTS; test->name && ending == ENDED_WELL;
         test++)
        if (!settings->only || strcmp(settings->only, test->name) == 0)
            ending = run_test(run, test, settings, error);
    return ending;
}
