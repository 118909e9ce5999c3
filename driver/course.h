/* A course: its traces, its limits and how it scores. docs/teachers.md has the file format. */
#ifndef DRIVER_COURSE_H
#define DRIVER_COURSE_H

#include "base/lines.h"
#include "trace/trace.h"

enum { MOST_COURSE_TRACES = 1000 };

enum speed_by { SPEED_BY_LIBC, SPEED_BY_KOPS, SPEED_BY_COST };

/* How Kops are taken over traces. */
enum kops_mean { KOPS_TOTAL, KOPS_HARMONIC, KOPS_GEOMETRIC };

/* A figure earns no marks at `none`, and full marks at `full`. */
struct bounds {
    double none, full;
};

struct course_trace {
    char *name;
    bool weighted; /* if not, its header has the say */
    enum weight weight;
};

struct course {
    char *name;                     /* NULL for the lab's own way of scoring */
    uint64_t alignment, heap_limit; /* 0 where it has no say */
    uint64_t max_globals;
    double util_share;
    struct bounds util, speed;
    enum speed_by speed_by;
    enum kops_mean kops_mean;
    double full_cost; /* the accesses per op that earn full marks */
    bool partial_credit;

    char *directory; /* of its traces, or NULL */
    struct course_trace *traces;
    size_t trace_count;
};

extern const struct course OUR_COURSE;

/* As a file spells each value of the three enums. NULL ends each list. */
extern const char *const SPEED_BY_NAMES[], *const KOPS_MEAN_NAMES[], *const WEIGHT_NAMES[];

/* A built-in course by its name, or else a file. On failure there is nothing to free. */
bool course_read(const char *name_or_path, struct course *course, struct error *error);
bool course_read_lines(struct lines *lines, struct course *course, struct error *error);

/* The course named. For NULL it is courses/default.course, which a handout has, or else the lab's
 * own; and that file's list of traces counts only `with_traces`. */
bool course_choose(const char *name_or_path, bool with_traces, struct course *course,
                   struct error *error);

/* Makes it score speed by cost. That ratio stands in for speed over libc's, so bounds in Kops go.
 */
void course_score_by_cost(struct course *course);

/* A file's text, to be freed, that reads back as the same course if its texts are writable. */
char *course_text(const struct course *course);
bool course_can_write(const char *text);

void course_drop_traces(struct course *course);
void course_free(struct course *course);

#endif
