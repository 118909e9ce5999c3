/* Running another program with one of our libraries in it, by LD_PRELOAD. */
#ifndef BASE_PRELOAD_H
#define BASE_PRELOAD_H

#include <stdbool.h>

#include "base/error.h"

/* "LD_PRELOAD=...", with `library` ahead of whatever is preloaded already; to be freed. The loader
 * splits on spaces and colons and expands $, so such a path is reached through a temporary link,
 * which lasts as long as this process. Returns NULL on failure. */
char *preload_setting(const char *library, struct error *error);

/* Fails if it is plain that `library` cannot enter the program that a shell would run for
 * `command`: there is none, or it is static, or built for another kind of machine. */
bool preload_check(const char *library, const char *command, struct error *error);

/* Runs a command to its end on our terminal and descriptors, with NAME=VALUE `settings` added to
 * its environment. Signals that ask us to stop go to it instead. */
bool preload_run(char *const *argv, char *const *settings, int *wait_status, struct error *error);

/* Ends as that command did: returns its exit status, or cleans up and dies by its signal. */
int preload_mimic(int wait_status);

#endif
