/* Files gathered in memory, to be written as a zip, a tar or a folder. The same files always give
 * the same bytes. */
#ifndef GRADE_BUNDLE_H
#define GRADE_BUNDLE_H

#include <stdio.h>

#include "base/error.h"

/* For one file, and for all. It keeps a zip within what 32 bits can say. */
enum { BUNDLE_LIMIT = 1 << 30 };

struct bundled {
    char *name; /* a relative path; a folder's ends in a slash */
    char *bytes;
    size_t length;
    unsigned mode;
};

/* A zeroed struct is an empty bundle. */
struct bundle {
    struct bundled *items; /* each after its folder */
    size_t count;
};

enum { MODE_FILE = 0644, MODE_PROGRAM = 0755 };

/* The bundle takes over `bytes`. */
void bundle_add(struct bundle *bundle, const char *name, char *bytes, size_t length, unsigned mode);
void bundle_add_text(struct bundle *bundle, const char *name, char *text, unsigned mode);
bool bundle_add_file(struct bundle *bundle, const char *name, const char *path,
                     struct error *error);
bool bundle_add_tar(struct bundle *bundle, const char *name, const struct bundle *inner,
                    struct error *error);

/* Puts `to` in place of `from`, with which every name starts. */
void bundle_move(struct bundle *bundle, const char *from, const char *to);

bool bundle_has(const struct bundle *bundle, const char *name);

/* As NAME.zip, NAME.tar, or else a new folder, which leaves out the first `skip` characters of each
 * name. It appears whole or not at all. */
bool bundle_save(const struct bundle *bundle, const char *path, size_t skip, struct error *error);

void bundle_free(struct bundle *bundle);

/* archive.c */
void write_zip(const struct bundle *bundle, FILE *out);
bool write_tar(const struct bundle *bundle, FILE *out, struct error *error);

#endif
