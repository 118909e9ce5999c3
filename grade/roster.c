#include "grade/roster.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/files.h"
#include "driver/module/module.h"

/* Of files and folders in one submission. */
enum { MOST_ENTRIES = 20000 };

static bool has_suffix(const char *name, const char *suffixes) {
    const char *dot = strrchr(name, '.');
    struct strings list = {0};
    strings_split(&list, suffixes, " ");
    bool found = false;
    for (size_t i = 0; dot && i < list.count; i++)
        found |= strcasecmp(dot, list.items[i]) == 0;
    strings_free(&list);
    return found;
}

static bool is_archive(const char *name) {
    return has_suffix(name, ".zip .tar .tgz .gz .bz2 .xz .7z .rar");
}

static bool is_litter(const char *name) {
    return strcmp(name, "__MACOSX") == 0;
}

/* ---- Within one student's folder ---- */

static bool is_folder_itself(const char *path) {
    struct stat info;
    return lstat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

/* Everything under a folder, the shallowest first. Links to folders are not followed. */
static struct strings walk(const char *folder) {
    struct strings paths = {0};
    strings_add(&paths, "%s", folder);
    for (size_t i = 0; i < paths.count && paths.count < MOST_ENTRIES; i++) {
        struct strings names = {0};
        if (i == 0 || (is_folder_itself(paths.items[i]) && !is_litter(path_name(paths.items[i]))))
            list_directory(paths.items[i], &names, &(struct error){{0}});
        for (size_t k = 0; k < names.count; k++)
            strings_add(&paths, "%s/%s", paths.items[i], names.items[k]);
        strings_free(&names);
    }
    return paths;
}

static char *text_of(const char *path) {
    size_t length;
    return read_file(path, SOURCE_LIMIT, &length, &(struct error){{0}});
}

static bool is_named_mm(const char *path) {
    return strcasecmp(path_name(path), "mm.c") == 0 && is_file(path);
}

/* A driver calls mm_init too, but never grows the heap. */
static bool looks_like_allocator(const char *path) {
    char *text = has_suffix(path, ".c") && is_file(path) ? text_of(path) : NULL;
    bool does = text && strstr(text, "mm_init") && strstr(text, "_sbrk(") &&
                strcmp(path_name(path), "mdriver.c") != 0 &&
                strcmp(path_name(path), "memlib.c") != 0;
    free(text);
    return does;
}

static bool same_text(const char *one, const char *other) {
    char *first = text_of(one), *second = text_of(other);
    bool same = first && second && strcmp(first, second) == 0;
    free(first);
    free(second);
    return same;
}

static size_t depth_of(const char *path) {
    size_t depth = 0;
    for (; *path; path++)
        depth += *path == '/';
    return depth;
}

/* The first path that passes the test, and the first after it that passes and is not a copy. */
struct candidates {
    const char *first, *rival;
};

static struct candidates find(const struct strings *paths, bool (*test)(const char *path)) {
    struct candidates found = {0};
    for (char *const *path = paths->items + 1; *path && !found.rival; path++) {
        if (!test(*path))
            continue;
        if (!found.first)
            found.first = *path;
        else if (!same_text(found.first, *path))
            found.rival = *path;
    }
    return found;
}

static char *why_none(const struct strings *paths) {
    const char *archive = find(paths, is_archive).first;
    return archive ? xformat("there is no mm.c; unpack %s", path_name(archive))
                   : xstrdup("there is no mm.c");
}

static void choose_source(struct submission *submission, const char *folder) {
    struct strings paths = walk(folder);
    struct candidates found = find(&paths, is_named_mm);
    bool named = found.first != NULL;
    if (!named)
        found = find(&paths, looks_like_allocator);
    size_t skip = strlen(folder) + 1;
    if (!found.first) {
        submission->remark = why_none(&paths);
    } else if (found.rival && (!named || depth_of(found.rival) == depth_of(found.first))) {
        submission->remark = xformat("either %s or %s could be meant; keep one, as mm.c",
                                     found.first + skip, found.rival + skip);
    } else {
        submission->source = xstrdup(found.first);
        if (found.rival || !named)
            submission->remark =
                xformat("graded %s, %s %s", found.first + skip, named ? "not" : "for lack of",
                        found.rival ? found.rival + skip : "mm.c");
    }
    strings_free(&paths);
}

/* ---- A class ---- */

static struct submission *add(struct roster *roster, const char *name) {
    PUSH(roster->items, roster->count, (struct submission){.name = xstrdup(name)});
    return &roster->items[roster->count - 1];
}

static bool is_among(const char *path, const struct strings *folders) {
    struct stat one, other;
    for (size_t i = 0; i < folders->count; i++)
        if (stat(path, &one) == 0 && stat(folders->items[i], &other) == 0 &&
            one.st_dev == other.st_dev && one.st_ino == other.st_ino)
            return true;
    return false;
}

/* NAME.c goes by NAME, unless that could be another's name. */
static void add_file(struct roster *roster, const char *path) {
    char *stem = xformat("%.*s", (int)(strlen(path) - strlen(".c")), path);
    char *twin = xformat("%s.c", stem);
    bool taken = is_directory(stem) ||
                 (is_file(stem) && (has_suffix(stem, ".c") || is_archive(stem))) ||
                 (strcmp(twin, path) != 0 && is_file(twin) && !is_same_file(twin, path));
    struct submission *submission = add(roster, path_name(taken ? path : stem));
    if (is_file(path))
        submission->source = xstrdup(path);
    else
        submission->remark = xstrdup("it is not a regular file");
    free(twin);
    free(stem);
}

/* An archive that has been unpacked beside itself has its row already. */
static void add_archive(struct roster *roster, const char *path) {
    const char *name = path_name(path);
    bool unpacked = false;
    for (const char *dot = name; (dot = strchr(dot + 1, '.'));) {
        char *stem = xformat("%.*s", (int)(dot - path), path);
        unpacked |= is_directory(stem);
        free(stem);
    }
    if (!unpacked)
        add(roster, name)->remark = xstrdup("it is an archive; unpack it");
}

static void add_entry(struct roster *roster, const char *path) {
    if (is_directory(path))
        choose_source(add(roster, path_name(path)), path);
    else if (has_suffix(path_name(path), ".c"))
        add_file(roster, path);
    else if (is_archive(path_name(path)))
        add_archive(roster, path);
    else if (!has_suffix(path_name(path), ".h"))
        say("%s is not a submission, and is passed over", path_name(path));
}

static char *open_folder(const char *directory, struct error *error) {
    char *folder = realpath(directory, NULL);
    if (folder ? is_directory(folder) || fail(error, "%s is not a folder", directory)
               : fail_errno(error, directory))
        return folder;
    free(folder);
    return NULL;
}

bool roster_add_class(struct roster *roster, const char *directory, const struct strings *not_these,
                      struct error *error) {
    char *folder = open_folder(directory, error);
    struct strings names = {0};
    bool ok = folder && list_directory(folder, &names, error);
    for (size_t i = 0; i < names.count; i++) {
        char *path = path_join(folder, names.items[i]);
        if (!is_litter(names.items[i]) && !is_among(path, not_these))
            add_entry(roster, path);
        free(path);
    }
    strings_free(&names);
    free(folder);
    return ok && (roster->count > 0 ||
                  fail(error, "%s holds no submission: NAME.c, or a folder NAME with mm.c in it",
                       directory));
}

bool roster_add_one(struct roster *roster, const char *directory, struct error *error) {
    char *folder = open_folder(directory, error);
    if (!folder)
        return false;
    choose_source(add(roster, "submission"), folder);
    free(folder);
    return true;
}

void roster_free(struct roster *roster) {
    for (size_t i = 0; i < roster->count; i++) {
        free(roster->items[i].name);
        free(roster->items[i].source);
        free(roster->items[i].remark);
        mark_free(&roster->items[i].mark);
    }
    free(roster->items);
}
