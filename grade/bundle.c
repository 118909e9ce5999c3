#include "grade/bundle.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/files.h"
#include "base/number.h"
#include "base/text.h"

bool bundle_has(const struct bundle *bundle, const char *name) {
    for (size_t i = 0; i < bundle->count; i++)
        if (strcmp(bundle->items[i].name, name) == 0)
            return true;
    return false;
}

static void add_folders(struct bundle *bundle, const char *name) {
    for (const char *end = name; (end = strchr(end, '/')); end++) {
        char *folder = xformat("%.*s/", (int)(end - name), name);
        if (bundle_has(bundle, folder))
            free(folder);
        else
            PUSH(bundle->items, bundle->count,
                 (struct bundled){folder, xstrdup(""), 0, MODE_PROGRAM});
    }
}

void bundle_add(struct bundle *bundle, const char *name, char *bytes, size_t length,
                unsigned mode) {
    add_folders(bundle, name);
    PUSH(bundle->items, bundle->count, (struct bundled){xstrdup(name), bytes, length, mode});
}

void bundle_add_text(struct bundle *bundle, const char *name, char *text, unsigned mode) {
    bundle_add(bundle, name, text, strlen(text), mode);
}

bool bundle_add_file(struct bundle *bundle, const char *name, const char *path,
                     struct error *error) {
    uint64_t total = 0;
    for (size_t i = 0; i < bundle->count; i++)
        total += bundle->items[i].length;
    if (total > BUNDLE_LIMIT)
        return fail(error, "the files come to more than the limit of %s",
                    bytes_text(BUNDLE_LIMIT).text);
    size_t length;
    char *bytes = read_file(path, BUNDLE_LIMIT, &length, error);
    if (bytes)
        bundle_add(bundle, name, bytes, length, MODE_FILE);
    return bytes != NULL;
}

bool bundle_add_tar(struct bundle *bundle, const char *name, const struct bundle *inner,
                    struct error *error) {
    char *bytes;
    size_t length;
    FILE *out = xmemstream(&bytes, &length);
    bool ok = write_tar(inner, out, error);
    fclose(out);
    bundle_add(bundle, name, bytes, length, MODE_FILE);
    return ok;
}

void bundle_move(struct bundle *bundle, const char *from, const char *to) {
    for (size_t i = 0; i < bundle->count; i++) {
        char *old = bundle->items[i].name;
        bundle->items[i].name = xformat("%s%s", to, old + strlen(from));
        free(old);
    }
}

/* ---- Saving ---- */

static bool save_archive(const struct bundle *bundle, const char *path, bool zip,
                         struct error *error) {
    struct outfile out;
    if (!outfile_open(&out, path, error))
        return false;
    if (zip)
        write_zip(bundle, out.stream);
    if (zip || write_tar(bundle, out.stream, error))
        return outfile_commit(&out, error);
    outfile_discard(&out);
    return false;
}

static bool save_item(const struct bundled *item, const char *path, struct error *error) {
    if (ends_with(item->name, "/"))
        return make_directories(path, error);
    return write_file(path, item->bytes, item->length, error) &&
           (item->mode == MODE_FILE || chmod(path, (mode_t)item->mode) == 0 ||
            fail_errno(error, path));
}

/* rename replaces an empty folder, and nothing else. */
static bool save_folder(const struct bundle *bundle, const char *path, size_t skip,
                        struct error *error) {
    char *beside = path_directory(path), *draft = xformat("%s/.draft-%ld", beside, (long)getpid());
    bool ok = mkdir(draft, 0777) == 0 || fail_errno(error, path);
    if (ok)
        cleanup_add_path(draft);
    for (size_t i = 0; ok && i < bundle->count; i++) {
        char *inside = path_join(draft, bundle->items[i].name + skip);
        ok = save_item(&bundle->items[i], inside, error);
        free(inside);
    }
    ok = ok &&
         (rename(draft, path) == 0 || fail(error, "%s is in the way; name a new folder", path));
    cleanup_remove_path(draft);
    free(draft);
    free(beside);
    return ok;
}

bool bundle_save(const struct bundle *bundle, const char *path, size_t skip, struct error *error) {
    const char *dot = strrchr(path_name(path), '.'), *suffix = dot ? dot : "";
    if (strcasecmp(suffix, ".gz") == 0 || strcasecmp(suffix, ".tgz") == 0)
        return fail(error, "%s: name a .tar, a .zip or a folder", path);
    bool zip = strcasecmp(suffix, ".zip") == 0, tar = strcasecmp(suffix, ".tar") == 0;
    return zip || tar ? save_archive(bundle, path, zip, error)
                      : save_folder(bundle, path, skip, error);
}

void bundle_free(struct bundle *bundle) {
    for (size_t i = 0; i < bundle->count; i++) {
        free(bundle->items[i].name);
        free(bundle->items[i].bytes);
    }
    free(bundle->items);
    *bundle = (struct bundle){0};
}
