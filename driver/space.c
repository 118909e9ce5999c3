#include "driver/space.h"

#include <stdlib.h>

#include "base/number.h"
#include "driver/observe.h"

/* Each growth that is looked into costs a pass over the trace. */
enum { MOST_LOOKS = 48, OPS_TO_LOOK_AT = 2000000 };

/* Room in a gap for the tags and padding of two neighbours and of the block itself. */
enum { TAG_ROOM = 128 };

struct growth {
    uint32_t op;
    uint64_t before;
};

struct history {
    const struct trace *trace;
    int64_t *offsets; /* by op */
    uint32_t done;
    struct growth *growths;
    size_t growth_count;
    uint64_t heap;
};

struct place {
    uint64_t offset, size; /* the offset first, for compare_u64 */
};

static void see(void *context, const struct event *event) {
    struct history *history = context;
    if (event->kind == EVENT_DONE) {
        history->offsets[event->op] = event->offset;
        history->done = event->op + 1;
    } else if (event->kind == EVENT_GROWN) {
        if (event->op != NO_OP)
            PUSH(history->growths, history->growth_count,
                 (struct growth){event->op, history->heap});
        history->heap = event->size;
    }
}

/* The payloads that are live after so many ops, by address. */
static struct place *places_after(const struct history *history, uint32_t ops, size_t *count) {
    const struct trace *trace = history->trace;
    struct place *places = xcalloc(trace->block_count, sizeof *places);
    for (uint32_t i = 0; i < ops; i++) {
        const struct op *op = &trace->ops[i];
        if (op->block != NO_BLOCK && (history->offsets[i] != NO_OFFSET || !op->may_fail))
            places[op->block] = (struct place){(uint64_t)history->offsets[i], op->size};
    }
    *count = 0;
    for (uint32_t block = 0; block < trace->block_count; block++)
        if (places[block].size > 0)
            places[(*count)++] = places[block];
    qsort(places, *count, sizeof *places, compare_u64);
    return places;
}

void space_add_gap(struct space *space, uint64_t start, uint64_t end, bool at_top) {
    uint64_t size = end > start ? end - start : 0;
    if (size < SMALLEST_HOLE) {
        space->overhead += size;
        return;
    }
    *(at_top ? &space->top : &space->holes) += size;
    space->hole_count += !at_top;
    if (size > space->gap_size) {
        space->gap_offset = start;
        space->gap_size = size;
    }
}

/* Its gap is the largest. */
static struct space account_after(const struct history *history, uint32_t ops, uint64_t heap) {
    struct space space = {.known = true, .op = ops - 1, .heap = heap, .missed_op = NO_OP};
    size_t count;
    struct place *places = places_after(history, ops, &count);
    uint64_t end = 0;
    for (size_t i = 0; i < count; i++) {
        space_add_gap(&space, end, places[i].offset, false);
        space.live += places[i].size;
        end = places[i].offset + places[i].size;
    }
    space_add_gap(&space, end, heap, true);
    free(places);
    return space;
}

static bool missed(const struct history *history, struct growth growth, struct space *space) {
    struct space before = account_after(history, growth.op, growth.before);
    uint64_t size = history->trace->ops[growth.op].size;
    if (size == 0 || before.gap_size < size + TAG_ROOM)
        return false;
    space->missed_op = growth.op;
    space->gap_offset = before.gap_offset;
    space->gap_size = before.gap_size;
    return true;
}

/* The latest are tried first, since their gaps are the widest. */
static void find_missed_gap(const struct history *history, struct space *space) {
    size_t looks = (size_t)min_u64(MOST_LOOKS, OPS_TO_LOOK_AT / history->trace->op_count + 1);
    size_t stride = history->growth_count / looks + 1;
    for (size_t back = 1; back <= history->growth_count; back += stride)
        if (missed(history, history->growths[history->growth_count - back], space))
            return;
    space->gap_offset = space->gap_size = 0;
}

struct space space_account(struct subject *subject, const struct trace *trace,
                           const struct settings *settings, uint32_t failed_op) {
    struct history history = {.trace = trace, .offsets = xcalloc(trace->op_count, sizeof(int64_t))};
    struct space space = {0};
    struct error ignored;
    enum ending ending = observe(subject, trace, settings,
                                 (struct observer){.see = see, .context = &history}, &ignored);
    if (failed_op != NO_OP && history.done == failed_op + 1) {
        PUSH(history.growths, history.growth_count, (struct growth){failed_op, history.heap});
        space = account_after(&history, failed_op, history.heap);
    } else if (failed_op == NO_OP && ending == ENDED_WELL && history.growth_count > 0) {
        space =
            account_after(&history, history.growths[history.growth_count - 1].op + 1, history.heap);
    }
    if (space.known)
        find_missed_gap(&history, &space);
    free(history.offsets);
    free(history.growths);
    return space;
}
