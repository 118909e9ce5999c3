/* Finds the submissions in a folder, as teachers get them. Nothing there is ever written to. */
#ifndef GRADE_ROSTER_H
#define GRADE_ROSTER_H

#include "base/memory.h"
#include "grade/mark.h"

struct submission {
    char *name;
    char *source; /* an absolute path; NULL if there is no telling which file to grade */
    char *remark; /* why not, or else what is odd about the choice, or NULL */
    struct mark mark;
};

struct roster {
    struct submission *items;
    size_t count;
};

/* Adds one for each NAME.c, each folder and each archive. `not_these` are folders to pass over. */
bool roster_add_class(struct roster *roster, const char *directory, const struct strings *not_these,
                      struct error *error);

/* Adds the whole folder as one submission. */
bool roster_add_one(struct roster *roster, const char *directory, struct error *error);

void roster_free(struct roster *roster);

#endif
