#include "trace/profile.h"

#include <stdlib.h>

#include "base/map.h"
#include "base/memory.h"
#include "base/number.h"

/* Counts each value, so that only the distinct ones need sorting. */
struct counter {
    struct map places; /* from a value to its place in `tallies`, from 1 */
    struct tally *tallies;
    size_t distinct;
    uint64_t total;
};

static void count(struct counter *counter, uint64_t value) {
    uint64_t *place = map_at(&counter->places, value);
    if (!*place || !counter->tallies) {
        PUSH(counter->tallies, counter->distinct, (struct tally){value, 0});
        *place = counter->distinct;
    }
    counter->tallies[*place - 1].count++;
    counter->total++;
}

static uint64_t percentile(const struct counter *sorted, uint64_t percent) {
    size_t i = 0;
    for (uint64_t seen = sorted->tallies[0].count; seen * 100 < sorted->total * percent;)
        seen += sorted->tallies[++i].count;
    return sorted->tallies[i].value;
}

static void add_to_histogram(struct histogram *histogram, struct tally tally) {
    unsigned row = 0;
    while (tally.value > (uint64_t)1 << row)
        row++;
    histogram->rows[row] += tally.count;
}

static void keep_if_common(struct tally common[COMMON_SIZES], struct tally tally) {
    for (size_t i = COMMON_SIZES; i-- > 0 && tally.count > common[i].count;) {
        if (i + 1 < COMMON_SIZES)
            common[i + 1] = common[i];
        common[i] = tally;
    }
}

/* Frees the counter. */
static void summarize(struct counter *counter, struct distribution *out) {
    map_free(&counter->places);
    if (!counter->tallies)
        return;
    qsort(counter->tallies, counter->distinct, sizeof *counter->tallies,
          compare_u64); /* by value */
    *out = (struct distribution){.count = counter->total,
                                 .distinct = counter->distinct,
                                 .least = percentile(counter, 0),
                                 .median = percentile(counter, 50),
                                 .p90 = percentile(counter, 90),
                                 .p99 = percentile(counter, 99),
                                 .most = percentile(counter, 100)};
    for (size_t i = 0; i < counter->distinct; i++) {
        add_to_histogram(&out->histogram, counter->tallies[i]);
        keep_if_common(out->common, counter->tallies[i]);
    }
    free(counter->tallies);
}

struct life {
    uint64_t size;
    uint32_t birth;
    bool live;
};

struct survey {
    struct profile *profile;
    struct counter sizes, lifetimes;
};

/* The profile's unfreed figures are those of the trace so far. */
static void follow_block(struct survey *survey, const struct op *op, uint32_t index,
                         struct life *life) {
    struct profile *profile = survey->profile;
    bool ends = op->kind == OP_FREE || (op->kind == OP_REALLOC && op->size == 0);
    if (life->live && op->kind == OP_REALLOC) {
        profile->grown += op->size > life->size;
        profile->shrunk += op->size < life->size;
    }
    if (life->live && ends) {
        count(&survey->lifetimes, index - life->birth);
        profile->unfreed_blocks--;
    } else if (!life->live && !ends) {
        life->birth = index;
        profile->unfreed_blocks++;
    }
    if (!ends)
        count(&survey->sizes, op->size);
    profile->unfreed_bytes += op->size - life->size;
    life->size = op->size;
    life->live = !ends;
}

void trace_profile(const struct trace *trace, struct profile *profile) {
    *profile = (struct profile){.peak_line = trace->op_count ? trace->lines[0] : 0};
    struct survey survey = {.profile = profile};
    struct life *lives = xcalloc(trace->block_count, sizeof *lives);
    for (uint32_t i = 0; i < trace->op_count; i++) {
        const struct op *op = &trace->ops[i];
        profile->mallocs += op->kind == OP_MALLOC;
        profile->reallocs += op->kind == OP_REALLOC;
        profile->frees += op->kind == OP_FREE;
        if (op->block != NO_BLOCK)
            follow_block(&survey, op, i, &lives[op->block]);
        profile->peak_blocks = max_u64(profile->peak_blocks, profile->unfreed_blocks);
        if (profile->unfreed_bytes > profile->peak_bytes) {
            profile->peak_bytes = profile->unfreed_bytes;
            profile->peak_line = trace->lines[i];
        }
    }
    free(lives);
    summarize(&survey.sizes, &profile->sizes);
    summarize(&survey.lifetimes, &profile->lifetimes);
}
