#include "driver/outputs.h"

#include <string.h>

#include "base/files.h"
#include "base/text.h"

/* As after `--html traces/one.rep`, where the output's own name was forgotten. */
static bool is_input(const char *path, const struct arguments *arguments) {
    const struct subjects *subjects = &arguments->subjects;
    bool found = is_file(path) && (ends_with(path, ".rep") || ends_with(path, ".c"));
    for (size_t i = 0; i < subjects->count; i++)
        found |= subjects->items[i].path && is_same_file(path, subjects->items[i].path);
    for (size_t i = 0; i < arguments->suite.count; i++)
        found |= is_same_file(path, arguments->suite.traces[i].name);
    return found;
}

static bool check(const struct arguments *arguments, const char *option, const char *path,
                  const char *example, struct error *error) {
    if (!path)
        return true;
    if (!*path || strcmp(path, "-") == 0)
        return fail(error, "%s takes the name of a file", option);
    if (is_input(path, arguments))
        return fail(error, "%s would replace %s; name a new file, such as %s", option, path,
                    example);
    return outfile_check(path, error);
}

bool outputs_check(const struct arguments *arguments, struct error *error) {
    const struct presentation *presentation = &arguments->presentation;
    return check(arguments, "--html", presentation->html, "report.html", error) &&
           check(arguments, "--save-json", presentation->json_path, "results.json", error);
}
