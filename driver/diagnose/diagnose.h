/* Looks into what a run got wrong. It costs nothing when there is nothing. */
#ifndef DRIVER_DIAGNOSE_DIAGNOSE_H
#define DRIVER_DIAGNOSE_DIAGNOSE_H

#include "driver/result.h"

/* Gives each failure its guilty line, groups those of one cause, and shrinks a trace for each
 * cause. Accounts for the space of a trace that wasted much. */
void diagnose(struct run *run, const struct settings *settings);

/* ---- Its parts. Each stops at `deadline`, a time of clock_now(). ---- */

/* blame.c. Returns whether the instrumented build failed in the same way, and for a hang, by
 * running past its budget. */
bool blame(struct subject *subject, struct failure *failure, const struct trace *trace,
           double deadline);

/* Has the trial use the instrumented build, in which a hang shows after a budget of accesses. */
void watch_for_blame(struct trial *trial);

/* reproduce.c. Sets the failure's repro and commands, and returns the shrunk trace, to be freed.
 * That is empty if none was found. */
struct trace reproduce(struct subject *subject, struct failure *failure, bool blame_build_fails,
                       double deadline);

/* width.c. Adds a note, and returns true, if the run fails only because pointers have 64 bits. */
bool explain_by_pointer_width(struct run *run, const struct failures *failures);

#endif
