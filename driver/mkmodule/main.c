/* How the Makefile makes modules, so that it needs to know neither the dialects nor the options.
 *
 *   mkmodule plain OUTPUT mm.c
 *   mkmodule counted OUTPUT ARGUMENT...     the built-in allocators, instrumented */
#include <stdlib.h>
#include <string.h>

#include "base/home.h"
#include "driver/module/module.h"

static bool make_counted(const char *output, char **arguments, struct error *error) {
    struct strings command = {0};
    char *messages = NULL;
    compiler_command(&command);
    strings_add(&command, "-o%s", output);
    bool ok = compiler_add_options(&command, BUILD_COUNTED, error) == COMPILED;
    for (; *arguments; arguments++)
        strings_add(&command, "%s", *arguments);
    ok = ok && compiler_run(&command, &messages, error) == COMPILED;
    free(messages);
    strings_free(&command);
    return ok;
}

static bool make_plain(const char *output, const char *source, struct error *error) {
    enum compiled result =
        module_compile((struct order){.source = source, .aloud = true}, output, error);
    if (result == REJECTED)
        error_set(error, "%s does not compile%s%s", source, strchr(error->text, '\n') ? "" : ": ",
                  strchr(error->text, '\n') ? "" : error->text);
    return result == COMPILED;
}

int main(int argc, char **argv) {
    struct error error = {"this program is for the Makefile's use"};
    program_name = "make";
    bool ok = argc > 3 && home_find("./mlab", &error) &&
              (strcmp(argv[1], "plain") == 0 ? make_plain(argv[2], argv[3], &error)
                                             : make_counted(argv[2], argv + 3, &error));
    return ok ? STATUS_OK : (int)complain(&error);
}
