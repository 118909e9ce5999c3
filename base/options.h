/* Command lines from one table, which drives getopt_long, the checks on values, and --help. */
#ifndef BASE_OPTIONS_H
#define BASE_OPTIONS_H

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"
#include "base/memory.h"

/* Exactly one of the pointers from `flag` to `call` is set: it says where the value goes. */
struct option_spec {
    char letter;       /* or 0 */
    const char *name;  /* the long name, or NULL */
    const char *value; /* what --help calls the value; NULL if the option takes none */
    const char *help;  /* may hold newlines; NULL hides the option */

    bool *flag;
    const char **text;
    struct strings *list; /* the option may repeat */
    uint64_t *count;      /* a whole number */
    uint64_t *size;       /* a whole number that may end in K, M, G or T */
    double *real;
    bool (*call)(void *context, const char *value, struct error *error);

    uint64_t min, max;    /* bounds on count, size and real; a max of 0 means none */
    bool *given;          /* if not NULL, set when the option is used */
    bool optional_number; /* for `call`: a value is taken only if it is a number, as in -v 2 */
};

struct command_line {
    const char *usage;                 /* "mlab gen KIND [options]" */
    const char *about;                 /* a paragraph */
    const char *examples;              /* one to a line */
    const struct option_spec *options; /* ended by a zeroed entry; -h and --help are added */
    void *context;                     /* for `call` */
    bool stop_at_operand;              /* all from the first operand on are operands */
};

/* Parses argv[1] onwards, and adds what is not an option to `operands`. Returns false when the
 * command should end at once with *status, because help or an error has been printed. */
bool options_parse(const struct command_line *line, int argc, char **argv, struct strings *operands,
                   int *status);

/* Prints a message about bad usage and where help is, and returns STATUS_BAD_INPUT. */
enum status usage_error(const char *format, ...) PRINTF_LIKE(1);

#endif
