#include "driver/subject.h"

#include <stdlib.h>
#include <string.h>

#include "base/cleanup.h"
#include "base/files.h"
#include "base/home.h"
#include "base/preload.h"
#include "base/text.h"
#include "driver/module/module.h"

/* A peer shows best when it never gives pages back. A setting of the user's own comes first. */
static const char *const KEEP_PAGES[][2] = {
    {"MIMALLOC_ALLOW_DECOMMIT", "0"},
    {"MIMALLOC_PAGE_RESET", "0"},
    {"MIMALLOC_PURGE_DELAY", "-1"},
    {"TCMALLOC_RELEASE_RATE", "0"},
    {"MALLOC_CONF", "dirty_decay_ms:-1,muzzy_decay_ms:-1"},
};

static bool same_contents(const char *one, const char *other) {
    struct error ignored;
    size_t lengths[2];
    char *first = read_file(one, SOURCE_LIMIT, &lengths[0], &ignored);
    char *second = read_file(other, SOURCE_LIMIT, &lengths[1], &ignored);
    bool same = first && second && lengths[0] == lengths[1] && !memcmp(first, second, lengths[0]);
    free(first);
    free(second);
    return same;
}

/* The module that make built, if it is of this very source. */
static char *ready_made(const struct subject *subject) {
    char *source = home_path("build/mm.source"), *module = home_path("build/mm.so");
    bool current = subject->is_mm && !subject->m32 && !getenv("MM_CFLAGS") && is_file(module) &&
                   same_contents(subject->path, source);
    free(source);
    if (current)
        return module;
    free(module);
    return NULL;
}

static enum compiled make_from_file(struct subject *subject, enum build build, char **module,
                                    struct error *error) {
    static unsigned made;
    if (build == BUILD_PLAIN && (*module = ready_made(subject)))
        return COMPILED;
    char name[32];
    snprintf(name, sizeof name, "mm%u.so", made++);
    if (!(*module = scratch_path(name, error)))
        return UNAVAILABLE;
    bool aloud = build == BUILD_PLAIN && !subject->unseen;
    return module_compile((struct order){subject->path, build, subject->m32, aloud}, *module,
                          error);
}

static bool find_builtins(enum build build, char **module, struct error *error) {
    if (build != BUILD_PLAIN && build != BUILD_COUNTED)
        return fail(error, "a built-in has no such build; give its source to --mm");
    *module = home_path(build == BUILD_PLAIN ? "build/builtins.so" : "build/builtins-counted.so");
    return is_file(*module) || fail(error, "%s is missing; run make, with gcc or clang", *module);
}

static enum compiled make_module(struct subject *subject, enum build build, char **module,
                                 struct error *error) {
    if (subject->kind == SUBJECT_FILE)
        return make_from_file(subject, build, module, error);
    bool ok;
    if (subject->kind == SUBJECT_BUILTIN)
        ok = find_builtins(build, module, error);
    else if (build != BUILD_PLAIN)
        ok = fail(error, "%s comes with no source to instrument", subject->name);
    else if (subject->kind == SUBJECT_LIBRARY)
        ok = (*module = realpath(subject->path, NULL)) || fail_errno(error, subject->path);
    else
        ok = (*module = xstrdup(""));
    return ok ? COMPILED : UNAVAILABLE;
}

static enum compiled need_module(struct subject *subject, enum build build, struct error *error) {
    char *module = NULL;
    enum compiled result = make_module(subject, build, &module, error);
    if (result == COMPILED) {
        subject->modules[build].path = module;
    } else {
        subject->modules[build].why_not = xstrdup(error->text);
        free(module);
    }
    return result;
}

const char *subject_module(struct subject *subject, enum build build, struct error *error) {
    if (subject->modules[build].why_not)
        error_set(error, "%s", subject->modules[build].why_not);
    else if (!subject->modules[build].path)
        need_module(subject, build, error);
    return subject->modules[build].path;
}

/* The glue leaves a symbol that names the lab. */
static const struct lab *lab_marked(const struct symbols *symbols) {
    static const char MARK[] = "mlab_lab_";
    for (size_t i = 0; i < symbols->count; i++)
        for (const struct lab *lab = LABS; lab < LABS + LAB_COUNT; lab++)
            if (starts_with(symbols->items[i].name, MARK) &&
                strcmp(symbols->items[i].name + strlen(MARK), lab->name) == 0)
                return lab;
    return &LABS[LAB_OURS];
}

static bool prepare_library(struct subject *subject, const char *library, struct error *error) {
    char *preload = preload_setting(library, error);
    if (!preload)
        return false;
    strings_add(&subject->environment, "%s", preload);
    free(preload);
    for (size_t i = 0; i < COUNT_OF(KEEP_PAGES); i++)
        if (!getenv(KEEP_PAGES[i][0]))
            strings_add(&subject->environment, "%s=%s", KEEP_PAGES[i][0], KEEP_PAGES[i][1]);
    return true;
}

enum compiled subject_open(struct subject *subject, struct error *error) {
    if (subject->m32 && !compiler_has_32_bits(error))
        return UNAVAILABLE;
    enum compiled result = need_module(subject, BUILD_PLAIN, error);
    const char *module = subject->modules[BUILD_PLAIN].path;
    if (result != COMPILED)
        return result;
    if (subject->kind == SUBJECT_LIBRARY && !prepare_library(subject, module, error))
        return UNAVAILABLE;
    if (subject->kind == SUBJECT_FILE && !symbols_read(module, &subject->symbols, error))
        return UNAVAILABLE;
    subject->lab = subject_has_heap(subject) ? lab_marked(&subject->symbols) : NULL;
    return COMPILED;
}

void subject_free(struct subject *subject) {
    for (int build = 0; build < BUILD_KINDS; build++) {
        free(subject->modules[build].path);
        free(subject->modules[build].why_not);
    }
    symbols_free(&subject->symbols);
    strings_free(&subject->environment);
    free(subject->name);
    free(subject->path);
}
