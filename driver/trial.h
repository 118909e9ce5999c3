/* One allocator on one trace, in a worker of its own. */
#ifndef DRIVER_TRIAL_H
#define DRIVER_TRIAL_H

#include "driver/link.h"
#include "driver/plan.h"
#include "driver/settings.h"
#include "driver/subject.h"

/* What a worker reported. Its counts and indexes are safe to use, whatever the allocator did. */
struct outcome {
    struct progress progress;
    struct verdict verdict;
    struct evidence evidence;
    struct figures figures;
};

/* When what the allocator prints is shown. Replays after the first would only repeat it. */
enum voice { VOICE_FIRST_REPLAY, VOICE_ON_FAILURE, VOICE_NEVER };

/* Between trial_prepare and the first request, a caller may change any of the first group. */
struct trial {
    enum build build;
    struct job job;
    enum voice voice;
    struct link link;

    struct subject *subject;
    const struct plan *plan;
    struct relay relay;
    struct outcome outcome; /* of the latest request */
};

void trial_prepare(struct trial *trial, struct subject *subject, const struct plan *plan,
                   const struct settings *settings);

/* The first request starts the worker, and has it load the allocator. */
enum ending trial_request(struct trial *trial, enum request request, struct error *error);
void trial_end(struct trial *trial);

/* A checked replay from start to end. */
enum ending trial_check_once(struct trial *trial, struct error *error);

/* Puts the module's path in the job, and returns the worker's, to be freed; NULL on failure. */
char *trial_find_programs(struct trial *trial, struct error *error);

/* What a subject is held to under these settings. */
uint64_t alignment_for(const struct subject *subject, const struct settings *settings);
uint64_t heap_limit_for(const struct subject *subject, const struct settings *settings);

#endif
