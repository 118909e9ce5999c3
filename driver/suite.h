/* Gathers the traces of a session. After a failure the suite must still be freed. */
#ifndef DRIVER_SUITE_H
#define DRIVER_SUITE_H

#include "driver/course.h"
#include "driver/result.h"

/* A folder stands for all the traces in it. */
bool suite_add_file(struct suite *suite, const char *path, struct error *error);

/* A trace with semicolons between its ops. */
bool suite_add_ops(struct suite *suite, const char *ops, struct error *error);

/* The course's list within a folder, or else every .rep and .script there. A NULL folder means
 * the course's own, or failing that the shipped suite. */
bool suite_add_directory(struct suite *suite, const char *directory, const struct course *course,
                         struct error *error);

void suite_free(struct suite *suite);

#endif
