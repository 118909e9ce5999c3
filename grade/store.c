#include "grade/store.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/files.h"
#include "grade/fingerprint.h"

enum { LARGEST_PART = 256 << 20 };

char *part_path(const char *stem, enum part part) {
    static const char *const SUFFIXES[PARTS] = {"json", "txt", "html"};
    return xformat("%s.%s", stem, SUFFIXES[part]);
}

static char *cache_folder(void) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (cache && cache[0] == '/')
        return path_join(cache, "malloclab/grade");
    return home && home[0] == '/' ? path_join(home, ".cache/malloclab/grade") : NULL;
}

/* Grades are nobody else's to read. */
static bool make_private(const char *folder, struct error *error) {
    return make_directories(folder, error) &&
           ((chmod(folder, 0700) == 0 && access(folder, W_OK) == 0) || fail_errno(error, folder));
}

char *store_open(bool lasting, struct error *error) {
    char *folder = lasting ? cache_folder() : NULL;
    if (folder && make_private(folder, error))
        return folder;
    if (lasting)
        say("results cannot be kept for a second run (%s); set XDG_CACHE_HOME to a folder",
            folder ? error->text : "there is no home");
    free(folder);
    return scratch_path("", error);
}

char *store_stem(const char *store, const char *source, uint64_t options) {
    return xformat("%s/%016" PRIx64, store, fingerprint_text(options, source));
}

bool store_has(const char *stem, enum part part, uint64_t key) {
    size_t length;
    char *path = xformat("%s.key", stem);
    char *kept = read_file(path, sizeof(struct keys), &length, &(struct error){{0}});
    bool has = kept && length == sizeof(struct keys) &&
               memcmp(kept + part * sizeof key, &key, sizeof key) == 0;
    free(kept);
    free(path);
    return has;
}

bool copy_part(const char *from, const char *to, enum part part, struct error *error) {
    char *source = part_path(from, part), *target = part_path(to, part);
    bool ok = true;
    if (is_file(source)) {
        size_t length;
        char *bytes = read_file(source, LARGEST_PART, &length, error);
        ok = bytes && write_file(target, bytes, length, error);
        free(bytes);
    } else {
        unlink(target);
    }
    free(source);
    free(target);
    return ok;
}

bool store_put(const char *stem, const char *from, struct error *error) {
    char *key = xformat("%s.key", stem);
    unlink(key);
    free(key);
    return copy_part(from, stem, PART_JSON, error) && copy_part(from, stem, PART_TEXT, error);
}

bool store_seal(const char *stem, struct keys keys, struct error *error) {
    char *path = xformat("%s.key", stem);
    bool ok = write_file(path, &keys, sizeof keys, error);
    free(path);
    return ok;
}
