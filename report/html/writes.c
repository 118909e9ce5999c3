#include "report/html/writes.h"

#include "base/number.h"

/* About what an op's stores take, for a list with boundary tags. */
enum { CHARACTERS_AN_OP = 16 };

struct listener {
    const struct recording *recording;
    struct writes writes;
    size_t room;
    uint32_t time; /* of the stores that are coming in */
    size_t kept;   /* the length of the text before them */
    int64_t latest;
    bool over;
};

static void end_time(struct listener *listener) {
    if (listener->time++ >= listener->writes.first)
        pack_number(&listener->writes.packed, 0);
    listener->kept = listener->writes.packed.length;
}

static void add_store(struct listener *listener, const struct event *event) {
    if (listener->time < listener->writes.first || event->size == 0 ||
        event->size > RECORDING_LIMIT || (uint64_t)event->offset > RECORDING_LIMIT)
        return;
    pack_number(&listener->writes.packed, event->size);
    pack_number(&listener->writes.packed, fold_sign(event->offset - listener->latest));
    listener->latest = event->offset;
}

static bool differs(const struct recording *recording, const struct event *event) {
    return event->op < recording->done && recording->offsets[event->op] != NO_OFFSET &&
           recording->offsets[event->op] != event->offset;
}

static void see(void *context, const struct event *event) {
    struct listener *listener = context;
    listener->over |= listener->writes.packed.length > listener->room ||
                      (event->kind == EVENT_DONE && differs(listener->recording, event));
    if (listener->over)
        return;
    if (listener->time == 0 && event->op != NO_OP)
        end_time(listener);
    if (event->kind == EVENT_STORE)
        add_store(listener, event);
    else if (event->kind == EVENT_DONE)
        end_time(listener);
}

struct writes writes_record(struct subject *subject, const struct recording *recording,
                            const struct settings *settings, size_t room, bool at_end) {
    struct trace trace = *recording->trace;
    struct listener listener = {.recording = recording, .room = room};
    if (at_end) /* with room to spare, since the last op's matter most */
        listener.writes.first =
            trace.op_count - (uint32_t)min_u64(trace.op_count, room / CHARACTERS_AN_OP / 3);
    else
        trace.op_count = (uint32_t)min_u64(trace.op_count, room / CHARACTERS_AN_OP + 1);
    struct observer observer = {see, &listener, .accesses = true, .no_loads = true};
    struct error ignored;
    enum ending ending = observe(subject, &trace, settings, observer, &ignored);
    if (ending == ENDED_IN_FAILURE && !listener.over && listener.time == recording->done + 1)
        end_time(&listener); /* of the op that never returned */
    if (listener.writes.packed.text)
        listener.writes.packed.text[listener.writes.packed.length = listener.kept] = '\0';
    return listener.writes;
}
