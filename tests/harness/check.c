#include "tests/check.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void test_fail(const char *file, int line, const char *format, ...) {
    fflush(stdout);
    fprintf(stderr, "%s:%d: ", file, line);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _exit(1);
}

void test_skip(const char *reason) {
    fprintf(stderr, "%s\n", reason);
    _exit(TEST_SKIPPED);
}

void test_compare_text(const char *file, int line, const char *actual, const char *expected,
                       bool whole) {
    if (!actual || (whole ? strcmp(actual, expected) != 0 : !strstr(actual, expected)))
        test_fail(file, line, "expected%s:\n%s\nbut got:\n%s", whole ? "" : " to find", expected,
                  actual ? actual : "NULL");
}
