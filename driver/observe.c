#include "driver/observe.h"

#include "driver/trial.h"

struct watch {
    struct observer observer;
    uint32_t op_count;
};

static void pass_on(void *context, const struct event *events, size_t count) {
    const struct watch *watch = context;
    for (const struct event *event = events; event < events + count; event++) {
        bool in_init = event->op == NO_OP && event->kind != EVENT_DONE;
        if (event->kind <= EVENT_DONE && (in_init || event->op < watch->op_count))
            watch->observer.see(watch->observer.context, event);
    }
}

enum ending observe(struct subject *subject, const struct trace *trace,
                    const struct settings *settings, struct observer observer,
                    struct error *error) {
    struct plan plan;
    if (!plan_make(trace, &plan, error))
        return ENDED_IN_ERROR;
    struct watch watch = {observer, trace->op_count};
    struct trial trial;
    trial_prepare(&trial, subject, &plan, settings);
    trial.build = observer.accesses ? BUILD_COUNTED : BUILD_PLAIN;
    trial.voice = VOICE_NEVER;
    trial.job.watching = observer.no_loads ? WATCH_STORES : WATCH_EVENTS;
    trial.job.second_op_count = 0;
    trial.link.sink = (struct event_sink){pass_on, &watch};
    enum ending ending = trial_check_once(&trial, error);
    plan_free(&plan);
    return ending;
}
