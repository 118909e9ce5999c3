#include "base/home.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"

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
