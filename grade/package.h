/* The lab as others get it: the students' handout, and autograders for two platforms. Each holds
 * sources, so that it builds where it lands, and none holds a model answer. */
#ifndef GRADE_PACKAGE_H
#define GRADE_PACKAGE_H

#include "grade/bundle.h"
#include "grade/rubric.h"

/* The one folder at the top of an Autolab package, and of a handout. That has a name of its own, so
 * that unpacking it beside a checkout replaces nobody's mm.c. */
#define PACKAGE_FOLDER "malloclab/"
#define HANDOUT_FOLDER "malloclab-handout/"

struct package {
    const struct rubric *rubric;
    const char *starter; /* the file to hand out as mm.c; NULL for the lab's own */
};

/* After a failure the bundle must still be freed. */
bool package_handout(const struct package *package, struct bundle *bundle, struct error *error);
bool package_gradescope(const struct package *package, struct bundle *bundle, struct error *error);
bool package_autolab(const struct package *package, struct bundle *bundle, struct error *error);

#endif
