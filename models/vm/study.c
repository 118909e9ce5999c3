#include "models/vm/study.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/number.h"

enum { LARGEST_SWEPT_LINES = 1 << 22, MOST_SWEPT_FRAMES = 1 << 30 };

static bool add_policy(struct vm_study *study, const char *name) {
    bool known = false;
    name = strcasecmp(name, "opt") == 0 ? VM_POLICY_NAMES[VM_OPTIMAL] : name;
    for (enum vm_policy policy = VM_LRU; policy < VM_POLICIES; policy++) {
        if (strcasecmp(name, "all") != 0 && strcasecmp(name, VM_POLICY_NAMES[policy]) != 0)
            continue;
        size_t i = 0;
        while (i < study->policy_count && study->policies[i] != policy)
            i++;
        study->policies[i] = policy;
        study->policy_count += i == study->policy_count;
        known = true;
    }
    return known;
}

bool study_set_policies(struct vm_study *study, const char *names, struct error *error) {
    struct strings words = {0};
    strings_split(&words, names, ", ");
    bool good = words.count > 0;
    for (size_t i = 0; good && i < words.count; i++)
        good = add_policy(study, words.items[i]);
    strings_free(&words);
    return good || fail(error, "--policy %s: choose from lru, clock, fifo, optimal, all", names);
}

static bool add_value(struct vm_study *study, const char *text, struct error *error) {
    uint64_t value;
    if (!parse_size(text, &value) || value == 0 || value > MOST_SWEPT_FRAMES)
        return fail(error, "--sweep: '%s' is not a number from 1 to 1G", text);
    PUSH(study->values, study->value_count, value);
    qsort(study->values, study->value_count, sizeof value, compare_u64);
    return study->sweep == SWEEP_FRAMES ||
           vm_check_cache("an L2", value, study->config.l2_ways, study->config.line, error);
}

bool study_set_sweep(struct vm_study *study, const char *text, struct error *error) {
    struct strings words = {0};
    strings_split(&words, text, "=, ");
    const char *what = words.count ? words.items[0] : "";
    study->sweep = strcasecmp(what, "l2") == 0 ? SWEEP_L2 : SWEEP_FRAMES;
    bool good = study->sweep == SWEEP_L2 || strcasecmp(what, "frames") == 0 ||
                fail(error, "--sweep takes frames or l2, as in frames or l2=64K,1M");
    for (size_t i = 1; good && i < words.count; i++)
        good = add_value(study, words.items[i], error);
    strings_free(&words);
    return good;
}

struct vm_stream study_begin(const struct vm_study *study) {
    struct vm_stream stream = {.config = &study->config, .keep = study->sweep != SWEEP_NONE};
    struct vm_config config = study->config;
    for (size_t i = 0; i < study->policy_count; i++) {
        config.policy = study->policies[i];
        stream.machines[stream.machine_count++] = vm_create(&config);
        stream.keep |= config.policy == VM_OPTIMAL;
    }
    return stream;
}

void study_end(struct vm_stream *stream) {
    for (size_t i = 0; i < stream->machine_count; i++)
        vm_destroy(stream->machines[i]);
    free(stream->items);
}

static struct vm_counts counts_of(const struct vm *vm, const struct vm_stream *stream) {
    struct vm_counts counts = vm_counts(vm);
    counts.of[VM_OWN_REFERENCES] = stream->own;
    return counts;
}

/* Frames go 1, 2, ... 8, 12, 16, 24, 32, and L2 doubles from the size of L1. */
static uint64_t value_after(const struct vm_study *study, uint64_t value) {
    const struct vm_config *config = &study->config;
    if (study->sweep == SWEEP_FRAMES)
        return value + (value < 8 ? 1 : is_power_of_two(value) ? value / 2 : value / 3);
    uint64_t size = config->l2_ways * config->line;
    while (size < config->l1 || size <= value)
        size *= 2;
    return size;
}

/* Whether everything that was touched fits, so that a larger value would change nothing. */
static bool is_enough(const struct vm_study *study, uint64_t value, uint64_t pages) {
    const struct vm_config *config = &study->config;
    if (study->sweep == SWEEP_FRAMES)
        return value >= pages;
    return value >= pages * config->page || value / config->line >= LARGEST_SWEPT_LINES;
}

static void sweep(const struct vm_study *study, const struct vm_stream *stream,
                  const uint32_t *future, struct vm_result *result) {
    struct vm_config config = study->config;
    config.policy = result->policy;
    uint64_t value = 0;
    do {
        value = study->values ? study->values[result->point_count] : value_after(study, value);
        *(study->sweep == SWEEP_FRAMES ? &config.frames : &config.l2) = value;
        struct vm *vm = vm_create(&config);
        vm_run(vm, stream->items, future, stream->count);
        PUSH(result->points, result->point_count, (struct vm_point){value, counts_of(vm, stream)});
        vm_destroy(vm);
    } while (study->values ? result->point_count < study->value_count
                           : !is_enough(study, value, result->counts.of[VM_PAGES]));
}

/* A sweep that ended sooner than another stays level from there on. */
static void level_out(struct vm_study *study) {
    size_t most = 0;
    for (size_t i = 0; i < study->result_count; i++)
        most = (size_t)max_u64(most, study->results[i].point_count);
    for (size_t i = 0; i < study->result_count; i++) {
        struct vm_result *result = &study->results[i];
        while (result->point_count < most) {
            struct vm_point point = result->points[result->point_count - 1];
            point.value = value_after(study, point.value);
            PUSH(result->points, result->point_count, point);
        }
    }
}

void study_finish(struct vm_study *study, struct vm_stream *stream, const char *allocator) {
    for (size_t i = 0; i < stream->machine_count; i++) {
        struct vm *vm = stream->machines[i];
        struct vm_result result = {.allocator = allocator, .policy = vm->config.policy};
        uint32_t *future = result.policy == VM_OPTIMAL
                               ? vm_future(&study->config, stream->items, stream->count)
                               : NULL;
        vm_run(vm, stream->items, future, stream->count);
        result.counts = counts_of(vm, stream);
        if (study->sweep)
            sweep(study, stream, future, &result);
        free(future);
        for (size_t j = 0; study->result_count == 0 && j < study->walk_count; j++)
            vm_explain(vm, &study->walks[j]);
        PUSH(study->results, study->result_count, result);
    }
    level_out(study);
}

uint64_t vm_thrashes_at(const struct vm_result *result) {
    for (size_t i = result->point_count; i-- > 0;) {
        const uint64_t *counts = result->points[i].counts.of;
        if (counts[VM_PAGES] && counts[VM_PAGE_FAULTS] >= THRASHING_LOADS * counts[VM_PAGES])
            return result->points[i].value;
    }
    return 0;
}

void study_free(struct vm_study *study) {
    for (size_t i = 0; i < study->result_count; i++)
        free(study->results[i].points);
    free(study->results);
    free(study->values);
    free(study->walks);
    free(study->config.regions);
}
