#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

const char *program_name = "malloclab";

void error_set(struct error *error, const char *format, ...) {
    struct error fresh; /* the arguments may point into *error */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.text, sizeof fresh.text, format, arguments);
    va_end(arguments);
    *error = fresh;
}

void error_set_errno(struct error *error, const char *what) {
    error_set(error, "%s: %s", what, strerror(errno));
}

void say(const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    progress_clear();
    fprintf(stderr, "%s: ", program_name);
    put_lines(stderr, "", text);
}

enum status complain(const struct error *error) {
    progress_clear();
    const char *colon = strchr(error->text, ':');
    bool names_a_line = colon && colon[1] >= '0' && colon[1] <= '9';
    if (names_a_line) /* FILE:LINE: comes first, where editors look for it */
        put_lines(stderr, "", error->text);
    else
        say("%s", error->text);
    return STATUS_BAD_INPUT;
}

int finish_output(int status) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    say("cannot write the output: %s", strerror(errno));
    return STATUS_BAD_INPUT;
}
