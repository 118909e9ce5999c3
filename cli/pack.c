/* mlab pack: the students' handout, or an autograder. */
#include <string.h>
#include <strings.h>

#include "cli/command.h"
#include "grade/package.h"

static const struct kind {
    const char *name, *output;
    bool (*gather)(const struct package *package, struct bundle *bundle, struct error *error);
    const char *top; /* the one folder that holds it all, if there is one */
    const char *next_step;
} KINDS[] = {
    {"handout", "malloclab-handout.tar", package_handout, HANDOUT_FOLDER,
     "Students run make and ./mdriver in it"},
    {"gradescope", "autograder.zip", package_gradescope, "",
     "Upload it as the assignment's autograder"},
    {"autolab", "malloclab.tar", package_autolab, PACKAGE_FOLDER,
     "Import it under Install Assessment"},
};

static const struct kind *kind_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (strcasecmp(name, KINDS[i].name) == 0)
            return &KINDS[i];
    return NULL;
}

static enum status pack(const struct strings *operands, struct rubric *rubric, const char *starter,
                        const char *output) {
    const struct kind *kind = operands->count == 1 ? kind_named(operands->items[0]) : NULL;
    if (!kind)
        return usage_error("name one of handout, gradescope and autolab");
    output = output ? output : kind->output;
    struct bundle bundle = {0};
    struct error error;
    bool ok = rubric_open(rubric, &error) &&
              kind->gather(&(struct package){rubric, starter}, &bundle, &error) &&
              bundle_save(&bundle, output, strlen(kind->top), &error);
    bundle_free(&bundle);
    if (ok)
        say("wrote %s, with %zu traces. %s", output, rubric->suite.count, kind->next_step);
    return ok ? STATUS_OK : complain(&error);
}

static int run(int argc, char **argv) {
    struct rubric rubric = USUAL_RUBRIC;
    const char *starter = NULL, *output = NULL;
    const struct option_spec options[] = {
        {'o', "output", "PATH", "NAME.zip, NAME.tar, or a new folder", .text = &output},
        {0, "starter", "FILE.c", "hand this out as mm.c", .text = &starter},
        RUBRIC_OPTIONS(&rubric),
        {0},
    };
    const struct command_line line = {
        .usage = "mlab pack handout|gradescope|autolab [options]",
        .about =
            "Makes the students' handout, a Gradescope autograder or an Autolab assessment.\n"
            "Give each the options that you give mlab grade. No package holds a model answer,\n"
            "and the handout holds no seed.",
        .examples = "mlab pack handout --course my.course\n"
                    "mlab pack gradescope --course my.course --cost --holdout 4711\n"
                    "mlab pack autolab --course classic -t old/traces",
        .options = options,
    };
    struct strings operands = {0};
    int status;
    if (options_parse(&line, argc, argv, &operands, &status))
        status = (int)pack(&operands, &rubric, starter, output);
    rubric_free(&rubric);
    strings_free(&operands);
    return status;
}

const struct command pack_command = {"make a handout, or an autograder for Gradescope or Autolab",
                                     run};
