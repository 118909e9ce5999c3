#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/number.h"
#include "base/text.h"

char *read_file(const char *path, size_t limit, size_t *length, struct error *error) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        error_set_errno(error, path);
        return NULL;
    }
    char *bytes = NULL;
    size_t room = 0;
    for (*length = 0; *length == room && *length <= limit;) {
        room = (size_t)min_u64(room ? 2 * room : 1 << 16, (uint64_t)limit + 1);
        bytes = xresize(bytes, room + 1, 1);
        *length += fread(bytes + *length, 1, room - *length, file);
        bytes[*length] = '\0';
    }
    bool ok = ferror(file)      ? fail_errno(error, path)
              : *length > limit ? fail(error, "%s: this file is larger than the limit of %s", path,
                                       bytes_text(limit).text)
                                : true;
    fclose(file);
    if (ok)
        return bytes;
    free(bytes);
    return NULL;
}

static mode_t default_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static FILE *open_draft(struct outfile *out, mode_t mode) {
    char *directory = path_directory(out->path);
    out->draft = path_join(directory, ".draft-XXXXXX");
    free(directory);
    int fd = mkstemp(out->draft);
    if (fd < 0)
        return NULL;
    cleanup_add_path(out->draft);
    fchmod(fd, mode);
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    return fdopen(fd, "w");
}

bool outfile_open(struct outfile *out, const char *path, struct error *error) {
    *out = (struct outfile){0};
    struct stat old;
    if (!path || strcmp(path, "-") == 0) {
        *out = (struct outfile){.stream = stdout, .path = xstrdup("standard output")};
    } else if (stat(path, &old) != 0) {
        out->path = xstrdup(path);
        out->stream = open_draft(out, default_mode());
    } else if (!S_ISREG(old.st_mode)) {
        out->path = xstrdup(path);
        out->stream = fopen(path, "w");
    } else if (access(path, W_OK) == 0 && (out->path = realpath(path, NULL))) {
        out->stream = open_draft(out, old.st_mode & 0777);
    }
    if (out->stream)
        return true;
    error_set(error, "cannot write %s: %s", path, strerror(errno));
    outfile_discard(out);
    return false;
}

bool outfile_commit(struct outfile *out, struct error *error) {
    bool ok = fflush(out->stream) == 0 && !ferror(out->stream);
    if (ok && out->draft) {
        ok = fclose(out->stream) == 0 && rename(out->draft, out->path) == 0;
        out->stream = NULL;
    }
    if (!ok)
        error_set(error, "cannot write %s: %s", out->path, strerror(errno));
    if (out->stream == stdout)
        clearerr(stdout); /* it has been reported once */
    outfile_discard(out);
    return ok;
}

void outfile_discard(struct outfile *out) {
    if (out->stream && out->stream != stdout)
        fclose(out->stream);
    if (out->draft)
        cleanup_remove_path(out->draft);
    free(out->draft);
    free(out->path);
    *out = (struct outfile){0};
}

bool outfile_check(const char *path, struct error *error) {
    struct outfile trial;
    if (access(path, W_OK) == 0 && !is_file(path) && !is_directory(path))
        return true; /* a pipe, whose reader would take a trial for the real thing */
    if (!outfile_open(&trial, path, error))
        return false;
    outfile_discard(&trial);
    return true;
}

bool write_file(const char *path, const void *bytes, size_t length, struct error *error) {
    struct outfile out;
    if (!outfile_open(&out, path, error))
        return false;
    fwrite(bytes, 1, length, out.stream);
    return outfile_commit(&out, error);
}

bool write_all(int fd, const void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t written = write(fd, (const char *)bytes + done, length - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

bool is_file(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

bool is_directory(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool list_directory(const char *path, struct strings *names, struct error *error) {
    DIR *directory = opendir(path);
    if (!directory)
        return fail_errno(error, path);
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (entry->d_name[0] != '.')
            strings_add(names, "%s", entry->d_name);
    closedir(directory);
    strings_sort(names);
    return true;
}

bool make_directories(const char *path, struct error *error) {
    if (is_directory(path))
        return true;
    char *parent = path_directory(path);
    bool ok = strcmp(parent, path) == 0 || make_directories(parent, error);
    free(parent);
    return ok && (mkdir(path, 0777) == 0 || is_directory(path) || fail_errno(error, path));
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *place) {
    (void)info, (void)type, (void)place;
    remove(path);
    return 0;
}

void remove_tree(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_directory(const char *path) {
    char *copy = xstrdup(path);
    char *directory = xstrdup(dirname(copy));
    free(copy);
    return directory;
}

char *path_join(const char *directory, const char *name) {
    return xformat("%s%s%s", directory, ends_with(directory, "/") ? "" : "/", name);
}

static char *keep_if_program(char *path) {
    if (is_file(path) && access(path, X_OK) == 0)
        return path;
    free(path);
    return NULL;
}

char *find_program(const char *name) {
    if (strchr(name, '/'))
        return keep_if_program(xstrdup(name));
    const char *path = getenv("PATH");
    struct strings directories = {0};
    strings_split(&directories, path ? path : "/usr/bin:/bin", ":");
    char *found = NULL;
    for (size_t i = 0; i < directories.count && !found; i++)
        found = keep_if_program(path_join(directories.items[i], name));
    strings_free(&directories);
    return found;
}
