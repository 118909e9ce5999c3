/* mdriver: replays traces on allocators, and reports on them.
 *
 *   command line -> traces and allocators -> session -> results -> report
 *   driver/arguments.c                       driver/session.c      report/
 */
#include "base/start.h"
#include "driver/arguments.h"
#include "driver/contract.h"
#include "driver/diagnose/debugger.h"
#include "driver/session.h"
#include "report/report.h"

static enum status status_of_run(const struct run *run) {
    for (size_t i = 0; i < run->failures.count; i++)
        if (run->failures.items[i]->kind == FAIL_COMPILE ||
            run->failures.items[i]->kind == FAIL_LOAD)
            return STATUS_BAD_INPUT;
    return run->valid && run->holdout.failed == 0 ? STATUS_OK : STATUS_FAILED;
}

static enum status status_of(const struct results *results) {
    enum status worst = results->stopped ? STATUS_FAILED : STATUS_OK;
    for (size_t i = 0; i < results->run_count; i++) {
        enum status status = status_of_run(&results->runs[i]);
        worst = status > worst ? status : worst;
    }
    return worst;
}

static enum status run_and_report(const struct arguments *arguments) {
    struct results results;
    struct error error;
    bool ok = session_run(&arguments->subjects, &arguments->suite, &arguments->settings, &results,
                          &error) &&
              report(&results, &arguments->presentation, &error);
    enum status status = ok ? status_of(&results) : complain(&error);
    results_free(&results);
    return status;
}

static enum status debug(const struct arguments *arguments) {
    struct subject *subject = &arguments->subjects.items[0];
    struct settings settings = arguments->settings;
    const struct trace *trace = arguments->suite.traces;
    struct error error;
    if (settings.only) {
        const struct contract_test *test = contract_test_named(settings.only, &error);
        trace = contract_trace(test, subject->m32);
        settings = contract_settings(test, &settings);
    }
    bool ok = debugger_open(subject, trace, arguments->debug_op, &settings, &error);
    return ok ? STATUS_OK : complain(&error);
}

int main(int argc, char **argv) {
    struct arguments arguments;
    struct error error;
    int status;
    if (!program_start("mdriver", argv[0], &error))
        return (int)complain(&error);
    if (arguments_read(argc, argv, &arguments, &status))
        status = (int)(arguments.debugging ? debug(&arguments) : run_and_report(&arguments));
    arguments_free(&arguments);
    return finish_output(status);
}
