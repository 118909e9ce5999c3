/* One submission's result, as a grading platform reads it. `diagnosis` is what mdriver printed. */
#ifndef GRADE_FEEDBACK_H
#define GRADE_FEEDBACK_H

#include "grade/roster.h"

/* Gradescope's results.json. */
void feedback_for_gradescope(FILE *out, const struct submission *submission, const char *diagnosis);

/* Text for the student, and last the line that Autolab parses. */
void feedback_for_autolab(FILE *out, const struct submission *submission, const char *diagnosis);

#endif
