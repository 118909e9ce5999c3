/* What comes before any trace: building an allocator, loading it, and the rule on globals. */
#ifndef DRIVER_ADMIT_H
#define DRIVER_ADMIT_H

#include "driver/result.h"

/* ENDED_IN_FAILURE means that it cannot run at all. The run's failures say why. */
enum ending admit(struct run *run, const struct settings *settings, struct error *error);

#endif
