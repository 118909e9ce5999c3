#include "report/html/recording.h"

#include <stdlib.h>

#include "base/number.h"
#include "clock.h"

uint64_t bytes_asked(const struct op *op) {
    uint64_t count = op->kind == OP_CALLOC && op->count ? op->count : 1;
    return op->size > UINT64_MAX / count ? UINT64_MAX : op->size * count;
}

/* A payload that begins outside the heap is a failure, and has no place in the picture. */
static bool can_be_drawn(const struct recording *recording, const struct event *event) {
    uint64_t end = recording->of_pages ? RECORDING_LIMIT : recording->heap;
    return event->offset >= 0 && (uint64_t)event->offset <= end &&
           bytes_asked(&recording->trace->ops[event->op]) < RECORDING_LIMIT;
}

/* The heap is its high-water mark, as it is for utilization. */
static void grow(struct recording *recording, uint64_t size, uint32_t time) {
    if (size <= recording->heap || size > RECORDING_LIMIT)
        return;
    PUSH(recording->growths, recording->growth_count,
         (struct span){recording->heap, size - recording->heap, time, NEVER});
    recording->heap = size;
}

static void see(void *context, const struct event *event) {
    struct recording *recording = context;
    if (event->kind == EVENT_GROWN && !recording->of_pages) {
        grow(recording, event->size,
             event->op == NO_OP && recording->done == 0 ? 0 : recording->done + 1);
    } else if (event->kind == EVENT_DONE && event->op == recording->done) {
        recording->offsets[recording->done++] =
            can_be_drawn(recording, event) ? event->offset : NO_OFFSET;
    }
}

bool recording_make(struct subject *subject, const struct trace *trace,
                    const struct settings *settings, struct recording *recording,
                    struct error *error) {
    *recording = (struct recording){.trace = trace,
                                    .offsets = xcalloc(trace->op_count, sizeof(int64_t)),
                                    .of_pages = !subject_has_heap(subject)};
    struct observer observer = {.see = see, .context = recording};
    bool late = settings->deadline > 0 && clock_now() > settings->deadline;
    enum ending ending =
        late ? ENDED_BY_DEADLINE : observe(subject, trace, settings, observer, error);
    if (ending == ENDED_BY_DEADLINE)
        return fail(error, "time ran out before this heap was drawn");
    if (recording->of_pages)
        recording_close_up_pages(recording);
    return ending != ENDED_IN_ERROR;
}

void recording_free(struct recording *recording) {
    free(recording->offsets);
    free(recording->growths);
}

struct span *recording_spans(const struct recording *recording, size_t *count) {
    const struct trace *trace = recording->trace;
    struct span *spans = xcalloc(recording->done, sizeof *spans);
    struct span **latest = xcalloc(trace->block_count, sizeof(struct span *));
    *count = 0;
    for (uint32_t i = 0; i < recording->done; i++) {
        const struct op *op = &trace->ops[i];
        bool placed = recording->offsets[i] != NO_OFFSET;
        if (op->block == NO_BLOCK || (!placed && op->size > 0))
            continue;
        if (latest[op->block])
            latest[op->block]->died = i + 1;
        latest[op->block] = NULL;
        if (op->size > 0) {
            spans[*count] =
                (struct span){(uint64_t)recording->offsets[i], bytes_asked(op), i + 1, NEVER};
            latest[op->block] = &spans[(*count)++];
        }
    }
    free(latest);
    qsort(spans, *count, sizeof *spans, compare_u64);
    return spans;
}
