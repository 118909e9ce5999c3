/* Subjects, from the names that users give them. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "allocators/registry/registry.h"
#include "base/files.h"
#include "base/home.h"
#include "driver/subject.h"

static void add(struct subjects *subjects, enum subject_kind kind, const char *name, char *path) {
    struct subject subject = {.name = xstrdup(name), .kind = kind, .path = path};
    PUSH(subjects->items, subjects->count, subject);
}

/* Nobody edits the mm.c of an installed copy, so the one at hand is meant. */
static void add_mm(struct subjects *subjects) {
    char *marker = home_path("build/installed");
    bool at_hand = is_file(marker) && is_file("mm.c");
    free(marker);
    add(subjects, SUBJECT_FILE, "mm", at_hand ? xstrdup("mm.c") : home_path_shown("mm.c"));
    subjects->items[subjects->count - 1].is_mm = true;
}

static void add_all(struct subjects *subjects) {
    add_mm(subjects);
    for (size_t i = 0; builtin_at(i); i++)
        add(subjects, SUBJECT_BUILTIN, builtin_at(i)->name, NULL);
    add(subjects, SUBJECT_LIBC, "libc", NULL);
}

static bool refuse_name(const char *name, struct error *error) {
    error_set(error, "there is no allocator '%s'. Choose from: mm, libc, all", name);
    for (size_t i = 0; builtin_at(i); i++)
        error_set(error, "%s, %s", error->text, builtin_at(i)->name);
    return false;
}

static bool add_named(struct subjects *subjects, char *name, struct error *error) {
    const struct allocator *builtin = builtin_named(name);
    if (strcasecmp(name, "mm") == 0)
        add_mm(subjects);
    else if (strcasecmp(name, "libc") == 0)
        add(subjects, SUBJECT_LIBC, "libc", NULL);
    else if (strcasecmp(name, "all") == 0)
        add_all(subjects);
    else if (!builtin)
        return refuse_name(name, error);
    else { /* as it was asked for, a family's name alone, but in the built-in's own letters */
        memcpy(name, builtin->name, strlen(name));
        add(subjects, SUBJECT_BUILTIN, name, NULL);
    }
    return true;
}

bool subjects_add_named(struct subjects *subjects, const char *names, struct error *error) {
    struct strings list = {0};
    strings_split(&list, names, ", ");
    bool ok = list.count > 0 || refuse_name(names, error);
    for (size_t i = 0; ok && i < list.count; i++)
        ok = add_named(subjects, list.items[i], error);
    strings_free(&list);
    return ok;
}

static bool can_read(const char *path, struct error *error) {
    if (access(path, R_OK) != 0)
        return fail(error, "%s", strerror(errno));
    return is_file(path) || fail(error, "it is not a file");
}

bool subjects_add_file(struct subjects *subjects, const char *path, struct error *error) {
    if (!can_read(path, error))
        return false;
    add(subjects, SUBJECT_FILE, path, xstrdup(path));
    return true;
}

/* Ours is found by its bare name, since few know where an installed copy keeps it. */
bool subjects_add_library(struct subjects *subjects, const char *path, struct error *error) {
    bool ours = strcmp(path, "libmlab.so") == 0 && !is_file(path);
    char *found = ours ? home_path_shown("build/libmlab.so") : xstrdup(path);
    bool ok = can_read(found, error);
    if (ok)
        add(subjects, SUBJECT_LIBRARY, path_name(path), found);
    else
        free(found);
    return ok;
}

void subjects_add_floor(struct subjects *subjects) {
    add(subjects, SUBJECT_FLOOR, "floor", NULL);
}

void subjects_free(struct subjects *subjects) {
    for (size_t i = 0; i < subjects->count; i++)
        subject_free(&subjects->items[i]);
    free(subjects->items);
    *subjects = (struct subjects){0};
}
