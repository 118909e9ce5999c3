/* How a function says why it failed. Only a command prints the reason and picks an exit status. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

enum status { STATUS_OK = 0, STATUS_FAILED = 1, STATUS_BAD_INPUT = 2 };

struct error {
    char text[2048];
};

void error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2);

/* Sets the reason and yields false, for `return fail(error, "...")`. */
#define fail(error, ...) (error_set(error, __VA_ARGS__), false)

/* The same with "WHAT: " and the text of errno. */
void error_set_errno(struct error *error, const char *what);
#define fail_errno(error, what) (error_set_errno(error, what), false)

/* The name that starts every message; main sets it. */
extern const char *program_name;

/* Prints "PROGRAM: message" on stderr, with control characters made visible. */
void say(const char *format, ...) PRINTF_LIKE(1);

/* Prints the error and returns STATUS_BAD_INPUT. */
enum status complain(const struct error *error);

/* Flushes stdout at the end of main. Returns `status`, or complains if output was lost. */
int finish_output(int status);

#endif
