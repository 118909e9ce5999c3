/* Running the C compiler to make a module: a shared object that a worker loads. The options are
 * those of gcc and clang with an ELF linker. */
#ifndef DRIVER_MODULE_COMPILER_H
#define DRIVER_MODULE_COMPILER_H

#include "base/error.h"
#include "base/memory.h"

enum build {
    BUILD_PLAIN,   /* optimized: the one that is checked and timed */
    BUILD_COUNTED, /* the same, and reports each memory access */
    BUILD_BLAME,   /* not optimized, and reports each access and basic block */
    BUILD_DEBUG,   /* not optimized, for gdb */
    BUILD_KINDS
};

enum compiled {
    COMPILED,
    REJECTED,    /* the source is at fault */
    UNAVAILABLE, /* this machine is: no compiler, no 32-bit libraries, no room */
};

/* Starts a command with the compiler: $CC, or else the one that built the lab. */
void compiler_command(struct strings *command);

/* Adds the options that make a module of this kind. */
enum compiled compiler_add_options(struct strings *command, enum build build, struct error *error);

/* Runs a command. *output is what it printed, to be freed. */
enum compiled compiler_run(const struct strings *command, char **output, struct error *error);

/* Whether 32-bit modules can be built and run. If not, the error names what to install. */
bool compiler_has_32_bits(struct error *error);

/* No compile goes on past this time of clock_now(). */
void compiler_set_deadline(double when);

#endif
