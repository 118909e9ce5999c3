/* A checked replay that tells what the allocator does, for pictures, paging and accounts of space.
 * event.h says what is told. */
#ifndef DRIVER_OBSERVE_H
#define DRIVER_OBSERVE_H

#include "driver/link.h"
#include "driver/settings.h"
#include "driver/subject.h"
#include "trace/trace.h"

struct observer {
    /* An event's kind is known, and its op is NO_OP or in the trace. */
    void (*see)(void *context, const struct event *event);
    void *context;

    /* Loads and stores too. That takes the counted build: see subject_module. */
    bool accesses;
    bool no_loads; /* of those, only the stores, which a long search does not add to */
};

/* Replays the trace once on an open subject, up to its end or the allocator's failure. What the
 * allocator prints is dropped. */
enum ending observe(struct subject *subject, const struct trace *trace,
                    const struct settings *settings, struct observer observer, struct error *error);

#endif
