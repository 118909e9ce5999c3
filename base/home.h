/* The folder that holds the two programs, traces/ and build/. An installed copy has the same
 * layout as a checkout, under lib/malloclab, with links to the programs in bin. */
#ifndef BASE_HOME_H
#define BASE_HOME_H

#include "base/error.h"

/* Finds it from main's argv[0], or asks Linux if PATH does not lead there. */
bool home_find(const char *argv0, struct error *error);

/* The absolute path of a file in it, to be freed. */
char *home_path(const char *relative);

/* The same as a user would type it: relative, when the home is the current folder. */
char *home_path_shown(const char *relative);

/* For a path such as traces/one.rep, given where there is no folder of traces: the shipped file's
 * path, to be freed, with a remark on stderr. NULL for any other path. */
char *home_trace_meant(const char *path);

#endif
