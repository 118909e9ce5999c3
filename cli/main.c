/* mlab: the lab's companion command. It only picks a subcommand. */
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/options.h"
#include "base/start.h"
#include "base/version.h"
#include "cli/command.h"

static const struct entry {
    const char *name, *full_name;
    const struct command *command;
} COMMANDS[] = {
#define COMMAND(name) {#name, "mlab " #name, &name##_command},
#include "build/gen/commands.h"
    {NULL, NULL, NULL},
};

static void print_help(FILE *out) {
    fputs("Usage: mlab COMMAND [options]\n\n"
          "The companion of mdriver, the malloc lab's driver.\n\nCommands:\n",
          out);
    for (const struct entry *entry = COMMANDS; entry->name; entry++)
        fprintf(out, "  %-12s%s\n", entry->name, entry->command->summary);
    fputs("\nExamples:\n"
          "  mlab gen random --seed 7 -o my.rep\n"
          "  mlab stat my.rep\n"
          "  mlab gen --help\n",
          out);
}

static int dispatch(int argc, char **argv) {
    static char help_option[] = "--help";
    if (argc < 2) {
        print_help(stderr);
        return STATUS_BAD_INPUT;
    }
    if (argc == 3 && strcmp(argv[1], "help") == 0) {
        argv[1] = argv[2];
        argv[2] = help_option;
    }
    const char *name = argv[1];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_help(stdout);
        return STATUS_OK;
    }
    if (strcmp(name, "--version") == 0) {
        puts("malloclab " MALLOCLAB_VERSION);
        return STATUS_OK;
    }
    for (const struct entry *entry = COMMANDS; entry->name; entry++) {
        if (strcmp(name, entry->name) == 0) {
            program_name = entry->full_name;
            return entry->command->run(argc - 1, argv + 1);
        }
    }
    return (int)usage_error("there is no command '%s'", name);
}

int main(int argc, char **argv) {
    struct error error;
    if (!program_start("mlab", argv[0], &error))
        return (int)complain(&error);
    return finish_output(dispatch(argc, argv));
}
