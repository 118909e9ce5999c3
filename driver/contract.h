/* The contract tests: short traces that try the edges of malloc's contract, easiest first. */
#ifndef DRIVER_CONTRACT_H
#define DRIVER_CONTRACT_H

#include "driver/result.h"

struct contract_test {
    const char *name, *demand;
    enum contract_level level; /* a lab below this did not ask for it */
    void (*add_ops)(struct trace *trace, uint64_t size_max);
};

extern const struct contract_test CONTRACT_TESTS[]; /* ended by a zeroed entry */

const struct contract_test *contract_test_named(const char *name, struct error *error);

/* Its trace lasts as long as the program. */
const struct trace *contract_trace(const struct contract_test *test, bool m32);

/* What it is run under. */
struct settings contract_settings(const struct contract_test *test, const struct settings *usual);

/* Runs them all, or settings->only, and adds to the run's failures, advice and passed. The ending
 * is never ENDED_IN_FAILURE. */
enum ending contract_run(struct run *run, const struct settings *settings, struct error *error);

#endif
