/* Grades a roster: reuses the results that still hold, and runs mdriver for the rest. */
#ifndef GRADE_BATCH_H
#define GRADE_BATCH_H

#include "grade/roster.h"
#include "grade/rubric.h"

struct batch_options {
    uint64_t jobs;
    bool lasting;    /* keep results for a second run */
    bool fresh;      /* use none that were kept */
    bool html;       /* make each one's report */
    const char *out; /* a folder to get NAME.txt and any NAME.html, or NULL */
};

/* Gives every submission its mark. Fails only where the machine is at fault. After SIGINT, SIGTERM
 * or SIGHUP it tidies up, and the signal takes its course. */
bool batch_run(struct roster *roster, const struct rubric *rubric,
               const struct batch_options *options, struct error *error);

#endif
