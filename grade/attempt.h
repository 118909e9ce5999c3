/* One run of mdriver on one submission, in a temporary folder of its own. */
#ifndef GRADE_ATTEMPT_H
#define GRADE_ATTEMPT_H

#include "grade/pool.h"
#include "grade/roster.h"
#include "grade/rubric.h"

/* What every attempt of a batch shares. */
struct terms {
    const struct rubric *rubric;
    char *course_path; /* of a file that holds the course, and lists the traces by absolute paths */
    bool html;
};

struct attempt {
    struct submission *submission;
    bool m32;
    char *folder, *stem; /* its parts are those of grade/store.h */
};

/* The attempt is the job's owner. Either way it is to be ended. */
bool attempt_start(struct attempt *attempt, const struct terms *terms, struct pool *pool,
                   struct error *error);

/* Where mdriver left no report, the mark says why. */
struct mark attempt_mark(const struct attempt *attempt, const struct terms *terms,
                         const struct ended_job *ended);

void attempt_end(struct attempt *attempt);

#endif
