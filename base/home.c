#include "base/home.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"

static char *home;

bool home_find(const char *argv0, struct error *error) {
    char *program = find_program(argv0);
    char *real = program ? realpath(program, NULL) : realpath("/proc/self/exe", NULL);
    free(program);
    if (!real)
        return fail(error, "cannot find this program's own folder from its name, %s", argv0);
    free(home);
    home = path_directory(real);
    free(real);
    return true;
}

char *home_path(const char *relative) {
    return path_join(home, relative);
}

char *home_path_shown(const char *relative) {
    char *here = realpath(".", NULL);
    bool at_home = here && strcmp(here, home) == 0;
    free(here);
    return at_home ? xstrdup(relative) : home_path(relative);
}

char *home_trace_meant(const char *path) {
    if (!home || !starts_with(path, "traces/") || is_directory("traces"))
        return NULL;
    char *shipped = home_path(path);
    if (is_file(shipped)) {
        say("there is no %s here, so the shipped one is used", path);
        return shipped;
    }
    free(shipped);
    return NULL;
}
