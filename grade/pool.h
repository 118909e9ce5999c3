/* Runs mdriver processes side by side, and gives each the machine to itself while it is timed.
 *
 * A driver asks for its turn with a byte on its standard input, and waits for one in answer. Until
 * then it uses no CPU, so others are started in its place. A turn begins once nothing else runs,
 * and lasts until that driver ends. */
#ifndef GRADE_POOL_H
#define GRADE_POOL_H

#include "base/process.h"

enum job_state { JOB_CHECKING, JOB_WAITING, JOB_TIMING };

struct pool_job {
    void *owner;
    pid_t pid;
    int socket;
    enum job_state state;
    double seconds_left;
};

struct pool {
    size_t width; /* how many may check at once */
    struct pool_job *jobs;
    size_t count;
    double last_look;
    pid_t *inherited; /* children that this process had already */
    size_t inherited_count;
};

struct ended_job {
    void *owner;
    int status;   /* the wait status */
    bool overdue; /* it was killed for that */
};

void pool_open(struct pool *pool, size_t width);
bool pool_has_room(const struct pool *pool);

/* The job prints to `log`, and may run for `seconds`, not counting its wait for a turn. */
bool pool_start(struct pool *pool, struct spawn spawn, int log, double seconds, void *owner,
                struct error *error);

/* Waits a moment, and gives a turn if one is due. Returns whether a job has ended. */
bool pool_step(struct pool *pool, struct ended_job *ended);

/* Kills what still runs, and any process that it left behind. */
void pool_close(struct pool *pool);

#endif
