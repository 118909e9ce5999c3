#include "report/html/scenes.h"

#include <stdlib.h>

#include "driver/suite.h"

uint32_t scene_ops(const struct scene *scene) {
    const struct failure *failure = scene->failure;
    if (!failure || scene->shrunk.count > 0)
        return scene->trace->op_count;
    if (failure->op != NO_OP)
        return failure->op + 1;
    return failure->outcome.progress.phase <= PHASE_INIT ? 0 : scene->trace->op_count;
}

bool scene_shows_cause(const struct scene *scene) {
    return scene->failure && !scene->failure->same_as;
}

/* A contract test's shrunk trace may hold calls that no trace can, and is then left out. */
static void add_shrunk(struct scenes *scenes, struct scene scene) {
    const struct strings *repro = &scene.failure->repro;
    char *ops = strings_join(repro, ";");
    struct error ignored;
    if (repro->count > 0 && suite_add_ops(&scene.shrunk, ops, &ignored)) {
        scene.trace = scene.shrunk.traces;
        scene.trace_index = NO_INDEX;
        PUSH(scenes->items, scenes->count, scene);
    }
    free(ops);
}

/* A failure that another stands for is drawn only if it is on a trace of the suite. */
static void add_failure(struct scenes *scenes, const struct run *run, const struct failure *failure,
                        size_t trace_index, size_t failure_index) {
    struct scene scene = {run, failure->trace, failure, trace_index, failure_index, {0}};
    if (!scene.trace || (failure->same_as && trace_index == NO_INDEX))
        return;
    if (scene_ops(&scene) > 0)
        PUSH(scenes->items, scenes->count, scene);
    if (!failure->same_as)
        add_shrunk(scenes, scene);
}

static void add_run(struct scenes *scenes, const struct run *run) {
    size_t failures = 0;
    for (; failures < run->failures.count; failures++)
        add_failure(scenes, run, run->failures.items[failures], NO_INDEX, failures);
    for (size_t i = 0; run->traces[i].trace; i++) {
        if (run->traces[i].failure)
            add_failure(scenes, run, run->traces[i].failure, i, failures++);
        else if (run->traces[i].validity == VALID)
            PUSH(scenes->items, scenes->count,
                 (struct scene){run, run->traces[i].trace, NULL, i, NO_INDEX, {0}});
    }
    if (run->holdout.failure)
        add_failure(scenes, run, run->holdout.failure, NO_INDEX, failures);
}

static uint64_t claim_of(const struct scene *scene) {
    uint64_t rank = scene_shows_cause(scene)                    ? 0
                    : scene->run->subject->kind == SUBJECT_FILE ? 1
                                                                : 2;
    return rank << 32 | scene_ops(scene);
}

static int by_claim(const void *a, const void *b) {
    const struct scene *one = a, *other = b;
    if (claim_of(one) != claim_of(other))
        return claim_of(one) < claim_of(other) ? -1 : 1;
    if (one->trace_index != other->trace_index)
        return one->trace_index < other->trace_index ? -1 : 1;
    return (one->run > other->run) - (one->run < other->run);
}

struct scenes scenes_list(const struct results *results) {
    struct scenes scenes = {0};
    for (size_t i = 0; i < results->run_count; i++)
        if (results->runs[i].subject->kind != SUBJECT_FLOOR)
            add_run(&scenes, &results->runs[i]);
    if (scenes.count > 0)
        qsort(scenes.items, scenes.count, sizeof *scenes.items, by_claim);
    return scenes;
}

void scenes_free(struct scenes *scenes) {
    for (size_t i = 0; i < scenes->count; i++)
        suite_free(&scenes->items[i].shrunk);
    free(scenes->items);
}
