/* mlab run: a program on our malloc. */
#include <stdlib.h>

#include "base/files.h"
#include "base/home.h"
#include "base/options.h"
#include "base/preload.h"
#include "cli/command.h"

static int run_on_library(char *const *argv) {
    struct error error;
    char *library = home_path("build/libmlab.so"), *settings[2] = {NULL};
    int wait_status = 0;
    bool ok = (is_file(library) ||
               fail(&error, "the library, %s, is missing: make builds it on Linux", library)) &&
              preload_check(library, argv[0], &error) &&
              (settings[0] = preload_setting(library, &error)) &&
              preload_run(argv, settings, &wait_status, &error);
    free(settings[0]);
    free(library);
    return ok ? preload_mimic(wait_status) : (int)complain(&error);
}

static int run(int argc, char **argv) {
    const struct option_spec options[] = {{0}};
    const struct command_line line = {
        .usage = "mlab run -- COMMAND [ARGUMENT...]",
        .about =
            "Runs a command, and every program that it starts, with build/libmlab.so in place\n"
            "of libc's malloc. Its input, output and exit status stay as they are. It needs\n"
            "Linux and a dynamically linked program.",
        .examples = "mlab run -- gcc -O2 -c mm.c\n"
                    "PYTHONMALLOC=malloc mlab run -- python3 script.py",
        .options = options,
        .stop_at_operand = true,
    };
    struct strings command = {0};
    int status;
    if (options_parse(&line, argc, argv, &command, &status))
        status = command.count ? run_on_library(command.items)
                               : (int)usage_error("name a command to run");
    strings_free(&command);
    return status;
}

const struct command run_command = {"run a program on our malloc", run};
