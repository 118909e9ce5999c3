/* The lab as others get it: the students' handout, and autograders for two platforms. Each holds
 * sources, so that it builds where it lands, and none holds a model answer. */
#ifndef GRADE_PACKAGE_H
#define GRADE_PACKAGE_H

#include "grade/bundle.h"
#include "grade/rubric.h"

/* The one folder at the top of a handout, and of an Autolab package. */
#define PACKAGE_FOLDER "malloclab/"

struct package {
    const struct rubric *rubric;
    const char *starter; /* the file to hand out as mm.c; NULL for the lab's own */
};

/* After a failure the bundle must still be freed. */
bool package_handout(const struct package *package, struct bundle *bundle, struct error *error);
bool package_gradescope(const struct package *package, struct bundle *bundle, struct error *error);
bool package_autolab(const struct package *package, struct bundle *bundle, struct error *error);

#endif
