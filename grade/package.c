/* What goes in is listed, and all else stays out: so does whatever a teacher keeps in the tree. */
#include "grade/package.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/home.h"
#include "base/text.h"
#include "driver/module/module.h"
#include "grade/fingerprint.h"

/* Of the mm.c that the lab ships. Any other may well be a teacher's solution. */
static const uint64_t STARTER_FINGERPRINT = UINT64_C(0xc3c9e1ab76c074fb);

static const char DRIVER_PARTS[] =
    "Makefile LICENSE mdriver.c memlib.c memlib.h mm.h clock.c clock.h fsecs.c fsecs.h base driver "
    "report trace web allocators/allocator.h allocators/descriptor.h allocators/registry "
    "cli/main.c cli/command.h";
static const char STUDENTS_PARTS[] =
    "cli/gen.c cli/stat.c cli/ui.c docs/mdriver.md docs/traces.md "
    "courses/classic.course courses/cmu2013.course courses/cmu2019.course";
static const char TINY_TRACES[] = "traces/one.rep traces/merge.rep traces/resize.rep";
static const char GRADERS_PARTS[] = "cli/grade.c grade";

/* ---- The tree ---- */

static bool is_source(const char *name) {
    static const char *const SUFFIXES[] = {".c", ".h", ".mk", ".sh", ".js", ".css", ".html"};
    for (size_t i = 0; i < COUNT_OF(SUFFIXES); i++)
        if (ends_with(name, SUFFIXES[i]))
            return true;
    return false;
}

/* A file of the lab's, or the sources within a folder. A name that is taken already is left. */
static bool add_part(struct bundle *bundle, const char *part, struct error *error) {
    char *path = home_path(part), *name = xformat(PACKAGE_FOLDER "%s", part);
    struct strings names = {0};
    bool ok = is_directory(path)
                  ? list_directory(path, &names, error)
                  : bundle_has(bundle, name) || bundle_add_file(bundle, name, path, error);
    for (size_t i = 0; ok && i < names.count; i++) {
        char *inner = path_join(part, names.items[i]), *inner_path = home_path(inner);
        if (is_directory(inner_path) || is_source(inner))
            ok = add_part(bundle, inner, error);
        free(inner_path);
        free(inner);
    }
    strings_free(&names);
    free(name);
    free(path);
    return ok;
}

static bool add_parts(struct bundle *bundle, const char *parts, struct error *error) {
    struct strings list = {0};
    strings_split(&list, parts, " ");
    bool ok = true;
    for (size_t i = 0; ok && i < list.count; i++)
        ok = add_part(bundle, list.items[i], error);
    strings_free(&list);
    return ok;
}

/* The course is written afresh, so no comment in the teacher's file goes with it. */
static bool add_course(struct bundle *bundle, const struct rubric *rubric, struct error *error) {
    struct strings names = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < rubric->suite.count; i++) {
        const char *path = rubric->suite.traces[i].name;
        char *name = xformat(PACKAGE_FOLDER "traces/%s", path_name(path));
        strings_add(&names, "%s", path_name(path));
        ok = bundle_has(bundle, name)
                 ? fail(error, "two traces are named %s; rename one", path_name(path))
                 : bundle_add_file(bundle, name, path, error);
        free(name);
    }
    char *text = ok ? rubric_course_text(rubric, &names, error) : NULL;
    if (text)
        bundle_add_text(bundle, PACKAGE_FOLDER "courses/default.course", text, MODE_FILE);
    strings_free(&names);
    return text != NULL;
}

/* ---- Templates ---- */

static void put_grading_options(FILE *out, const struct rubric *rubric) {
    struct strings options = {0};
    rubric_add_options(rubric, &options);
    if (rubric->count_hidden)
        strings_add(&options, "--count-hidden");
    char *text = strings_join(&options, " ");
    fputs(text, out);
    free(text);
    strings_free(&options);
}

/* Adds a file of grade/templates, with the options of `mlab grade` for any @OPTIONS@. */
static bool add_template(struct bundle *bundle, const char *name, unsigned mode,
                         const struct rubric *rubric, struct error *error) {
    static const char MARK[] = "@OPTIONS@";
    char *relative = xformat("grade/templates/%s", path_name(name)), *path = home_path(relative);
    size_t length;
    char *form = read_file(path, SOURCE_LIMIT, &length, error), *text;
    free(path);
    free(relative);
    if (!form)
        return false;
    const char *mark = strstr(form, MARK);
    FILE *out = xmemstream(&text, &length);
    fwrite(form, 1, mark ? (size_t)(mark - form) : strlen(form), out);
    if (mark) {
        put_grading_options(out, rubric);
        fputs(mark + strlen(MARK), out);
    }
    fclose(out);
    free(form);
    bundle_add_text(bundle, name, text, mode);
    return true;
}

/* ---- The three packages ---- */

static bool add_starter(struct bundle *bundle, const char *chosen, struct error *error) {
    if (chosen)
        return bundle_add_file(bundle, PACKAGE_FOLDER "mm.c", chosen, error);
    char *path = home_path_shown("mm.c");
    uint64_t found = fingerprint_file(0, path);
    bool ok =
        found == STARTER_FINGERPRINT
            ? bundle_add_file(bundle, PACKAGE_FOLDER "mm.c", path, error)
            : fail(error,
                   "%s is no longer the starter (its fingerprint is 0x%016" PRIx64 "), and "
                   "may be a solution. Restore it, or name the file to hand out with --starter",
                   path, found);
    free(path);
    return ok;
}

bool package_handout(const struct package *package, struct bundle *bundle, struct error *error) {
    bool ok = add_starter(bundle, package->starter, error) &&
              add_template(bundle, PACKAGE_FOLDER "README.md", MODE_FILE, package->rubric, error) &&
              add_course(bundle, package->rubric, error) &&
              add_parts(bundle, DRIVER_PARTS, error) && add_parts(bundle, STUDENTS_PARTS, error) &&
              add_parts(bundle, TINY_TRACES, error);
    bundle_move(bundle, PACKAGE_FOLDER, HANDOUT_FOLDER);
    return ok;
}

/* make needs some mm.c, and a submission could #include a real one. */
static bool add_grader(struct bundle *bundle, const struct rubric *rubric, struct error *error) {
    static const char EMPTY[] = "#include \"mm.h\"\nint mm_init(void) { return -1; }\n"
                                "void *mm_malloc(size_t size) { return NULL; }\n"
                                "void mm_free(void *payload) {}\n";
    bundle_add_text(bundle, PACKAGE_FOLDER "mm.c", xstrdup(EMPTY), MODE_FILE);
    return add_course(bundle, rubric, error) && add_parts(bundle, DRIVER_PARTS, error) &&
           add_parts(bundle, GRADERS_PARTS, error);
}

bool package_gradescope(const struct package *package, struct bundle *bundle, struct error *error) {
    return add_template(bundle, "setup.sh", MODE_PROGRAM, package->rubric, error) &&
           add_template(bundle, "run_autograder", MODE_PROGRAM, package->rubric, error) &&
           add_grader(bundle, package->rubric, error);
}

bool package_autolab(const struct package *package, struct bundle *bundle, struct error *error) {
    const struct rubric *rubric = package->rubric;
    struct bundle grader = {0}, handout = {0};
    bool ok = add_template(bundle, PACKAGE_FOLDER "malloclab.yml", MODE_FILE, rubric, error) &&
              add_template(bundle, PACKAGE_FOLDER "autograde-Makefile", MODE_FILE, rubric, error) &&
              add_grader(&grader, rubric, error) && package_handout(package, &handout, error) &&
              bundle_add_tar(bundle, PACKAGE_FOLDER "autograde.tar", &grader, error) &&
              bundle_add_tar(bundle, PACKAGE_FOLDER "malloclab-handout.tar", &handout, error);
    bundle_free(&grader);
    bundle_free(&handout);
    return ok;
}
