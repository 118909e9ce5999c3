/* Runs allocators on a suite of traces: admits, checks, times, diagnoses and scores them. */
#ifndef DRIVER_SESSION_H
#define DRIVER_SESSION_H

#include "driver/result.h"

/* Fails only where the machine or the input is at fault. Either way the results are to be freed,
 * and they point into the subjects, the suite and the course. */
bool session_run(const struct subjects *subjects, const struct suite *suite,
                 const struct settings *settings, struct results *results, struct error *error);

#endif
