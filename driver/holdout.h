/* Runs an allocator on fresh variants of the traces, which it cannot have been tuned to. */
#ifndef DRIVER_HOLDOUT_H
#define DRIVER_HOLDOUT_H

#include "driver/result.h"

/* Fills in run->holdout but for its score, from the traces that the run has passed. Variants are
 * checked and not timed. The ending is never ENDED_IN_FAILURE. */
enum ending holdout_run(struct run *run, const struct settings *usual, struct error *error);

#endif
