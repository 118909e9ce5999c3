#include "report/prose.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"

enum { WIDTH = 80 };

static void wrap(char *text, size_t width) {
    char *line = text, *space = NULL;
    for (char *c = text; *c; c++) {
        if (*c == '\n')
            line = c + 1;
        else if (*c == ' ')
            space = c;
        if (c - line >= (ptrdiff_t)width && space && space > line) {
            *space = '\n';
            line = space + 1;
        }
    }
}

/* A script may look for these anywhere in the output, and an allocator's author can put them in a
 * line of source, a compile error or a checker's message. */
static void defuse_scores(char *text) {
    static const char *const MARKS[] = {"Perf index", "perfidx:", "correct:", "Autograded Score"};
    for (size_t i = 0; i < COUNT_OF(MARKS); i++)
        for (char *mark = text; (mark = strstr(mark, MARKS[i]));)
            mark[strcspn(mark, " :")] = '_';
}

void print_quoted(FILE *out, const char *indent, const char *text) {
    char *copy = xstrdup(text);
    defuse_scores(copy);
    put_lines(out, indent, copy);
    free(copy);
}

void print_prose(FILE *out, const char *indent, const char *format, ...) {
    char *text;
    size_t length;
    FILE *stream = xmemstream(&text, &length);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stream, format, arguments);
    va_end(arguments);
    fclose(stream);
    if (isatty(fileno(out)))
        wrap(text, WIDTH - strlen(indent));
    print_quoted(out, indent, text);
    free(text);
}
