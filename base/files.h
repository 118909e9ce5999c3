/* Whole files, folders and paths. Every returned string is the caller's to free. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"
#include "base/memory.h"

/* Reads a file of at most `limit` bytes, and adds a NUL. Returns NULL on failure. */
char *read_file(const char *path, size_t limit, size_t *length, struct error *error);

/* An output that appears whole or not at all. It is written beside its path and renamed into
 * place. A path of NULL or "-" is stdout, and a device or pipe is written directly. */
struct outfile {
    FILE *stream;
    char *path, *draft;
};

bool outfile_open(struct outfile *out, const char *path, struct error *error);
bool outfile_commit(struct outfile *out, struct error *error);
void outfile_discard(struct outfile *out);

/* Whether outfile_open would succeed, so that a long job need not end in that news. */
bool outfile_check(const char *path, struct error *error);

bool write_file(const char *path, const void *bytes, size_t length, struct error *error);

/* Writes all of `bytes` to a descriptor. On failure errno says why. */
bool write_all(int fd, const void *bytes, size_t length);

bool is_file(const char *path); /* a regular file, or a link to one */
bool is_directory(const char *path);
bool is_same_file(const char *a, const char *b); /* one regular file, by whatever names */

/* Adds the names in a folder to `names`, sorted, leaving out those that start with a dot. */
bool list_directory(const char *path, struct strings *names, struct error *error);

bool make_directories(const char *path, struct error *error); /* as mkdir -p */
void remove_tree(const char *path);                           /* as rm -rf */

const char *path_name(const char *path); /* the part after the last slash */
char *path_directory(const char *path);
char *path_join(const char *directory, const char *name);

/* The program that a shell would run for `name`, or NULL. */
char *find_program(const char *name);

#endif
