#include "driver/module/stand_in.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"

enum { MOST_STAND_INS = 32, LONGEST_STAND_IN = 4096 };

static bool names_logging(const char *name) {
    return strstr(name, "LOG_") || ends_with(name, "_LOG") || strstr(name, "DEBUG") ||
           strstr(name, "DBG");
}

/* A header in which each logging macro that the file calls, and does not define, does nothing. */
static char *stand_in_text(const char *source) {
    static const char NAME[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789abcdefghijklmnopqrstuvwxyz";
    char *text = xstrdup("\n");
    for (const char *at = source; *at && strlen(text) < LONGEST_STAND_IN; at += *at != '\0') {
        size_t length = strspn(at, NAME);
        char *defining = xformat("define %.*s(", (int)length, at),
             *name = xformat("%.*s", (int)length, at);
        at += length;
        if (*at == '(' && names_logging(name) && !strstr(text, defining) &&
            !strstr(source, defining)) {
            char *longer =
                xformat("%s#ifndef %s\n#%s...) ((void)0)\n#endif\n", text, name, defining);
            free(text);
            text = longer;
        }
        free(defining);
        free(name);
    }
    return text;
}

void make_stand_ins(const char *directory, const char *text) {
    int made = 0;
    char *contents = NULL;
    for (const char *at = text; made < MOST_STAND_INS && (at = strstr(at, "include")); at++) {
        char name[128], quote;
        if (sscanf(at, "include \"%127[-A-Za-z0-9_./]%c", name, &quote) != 2 || quote != '"' ||
            strstr(name, "..") || !ends_with(name, ".h"))
            continue;
        char *path = path_join(directory, name), *folder = path_directory(path);
        struct error ignored;
        contents = contents ? contents : stand_in_text(text);
        made += make_directories(folder, &ignored) &&
                write_file(path, contents, strlen(contents), &ignored);
        free(folder);
        free(path);
    }
    free(contents);
}
