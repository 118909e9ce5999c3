/* The driver's end of a worker: starts it, asks it things, and sees that it does not hang. */
#ifndef DRIVER_LINK_H
#define DRIVER_LINK_H

#include <sys/types.h>

#include "base/error.h"
#include "driver/protocol.h"
#include "driver/relay.h"

enum ending {
    ENDED_WELL,
    ENDED_IN_FAILURE, /* the allocator's */
    ENDED_BY_DEADLINE,
    ENDED_IN_ERROR, /* the machine's or the user's, which the error describes */
};

struct event_sink {
    void (*take)(void *context, const struct event *events, size_t count);
    void *context;
};

struct link {
    /* Set by the caller. */
    double patience;     /* the seconds that one call may take */
    double deadline;     /* by clock_now(), or 0 */
    struct relay *relay; /* NULL drops what the allocator prints */
    struct event_sink sink;

    pid_t pid; /* 0 unless it is running */
    struct mailbox *mailbox;
    int channel, output, events;
    char torn[sizeof(struct event)]; /* the start of an event whose rest is still to be read */
    size_t torn_length;
};

/* The job in a file that can serve as a worker's FD_MAILBOX; -1 on failure. */
int mailbox_file(const struct job *job, struct error *error);

/* On failure there is nothing to close. */
bool link_start(struct link *link, char *worker, char *const *environment, const struct job *job,
                int plan, struct error *error);

/* Unless it ends well the worker is gone, and after a failure the mailbox has a verdict. */
enum ending link_request(struct link *link, enum request request);

void link_close(struct link *link);

#endif
