/* Opens gdb on an allocator, stopped as it enters one op of a trace. */
#ifndef DRIVER_DIAGNOSE_DEBUGGER_H
#define DRIVER_DIAGNOSE_DEBUGGER_H

#include "driver/trial.h"

/* Opens the subject too. Ops count from 1, and 0 is mm_init. Returns when gdb has ended. */
bool debugger_open(struct subject *subject, const struct trace *trace, uint64_t op_number,
                   const struct settings *settings, struct error *error);

#endif
