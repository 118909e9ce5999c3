/* What must not outlive the program: child process groups and temporary files. They go at exit,
 * and on SIGINT, SIGTERM, SIGHUP, SIGQUIT and SIGPIPE, after which the signal takes its course.
 * A signal that the program ignores, or already handles itself, is left to it. */
#ifndef BASE_CLEANUP_H
#define BASE_CLEANUP_H

#include <sys/types.h>

#include "base/error.h"

void cleanup_add_group(pid_t group);
void cleanup_forget_group(pid_t group);

void cleanup_add_path(const char *path);    /* a file or a tree */
void cleanup_remove_path(const char *path); /* removes it now, if it was added */

/* A path for `name` in this process's private temporary folder, to be freed; NULL on failure. */
char *scratch_path(const char *name, struct error *error);

/* An empty file in that folder which has no name, open to read and write; -1 on failure. */
int scratch_file(struct error *error);

#endif
