/* A subcommand of mlab. Each cli/NAME.c defines `const struct command NAME_command`, and the
 * build lists them. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

struct command {
    const char *summary;               /* one line for `mlab --help` */
    int (*run)(int argc, char **argv); /* argv[0] is NAME; returns the exit status */
};

#define COMMAND(name) extern const struct command name##_command;
#include "build/gen/commands.h"
#undef COMMAND

#endif
