/* What became of one submission, in the terms of a grade sheet. A figure not known is NAN. */
#ifndef GRADE_MARK_H
#define GRADE_MARK_H

#include "base/json_read.h"

struct mark {
    struct json report; /* mdriver's, which the texts that are const point into; or JSON_NULL */
    bool valid, timed_out, stands_out;
    bool reused;  /* from an earlier run */
    double score; /* the one that counts */
    double public_score, hidden_score, util, kops, over_libc, cost, bits;
    const char *lab;  /* or NULL */
    const char *kind; /* of failure, or NULL */
    char *cause;      /* in one line, or NULL */
};

/* Reads the JSON that mdriver wrote of `source`. */
bool mark_read(const char *path, const char *source, bool count_hidden, struct mark *mark);

/* No marks, and no report. The mark takes over `cause`. */
struct mark mark_of_failure(const char *kind, char *cause);

const struct json *mark_run(const struct mark *mark);

/* Whether a 32-bit build is worth trying; and whether it then did better than the first. */
bool mark_may_need_32_bits(const struct mark *mark);
bool mark_is_better(const struct mark *mark, const struct mark *other);

void mark_free(struct mark *mark);

#endif
