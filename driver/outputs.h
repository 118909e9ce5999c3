/* The files that a run is asked to write. */
#ifndef DRIVER_OUTPUTS_H
#define DRIVER_OUTPUTS_H

#include "driver/arguments.h"

/* Fails if one could not be written, or would replace an allocator or a trace. */
bool outputs_check(const struct arguments *arguments, struct error *error);

#endif
