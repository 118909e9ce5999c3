/* What both programs do first. */
#ifndef BASE_START_H
#define BASE_START_H

#include "base/error.h"

/* Names the program, finds its home, and sees to it that a closed stdout or a limit on file size
 * shows as a failed write. Children inherit none of this. */
bool program_start(const char *name, const char *argv0, struct error *error);

#endif
