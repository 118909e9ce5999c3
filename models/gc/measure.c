#include "models/gc/measure.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/number.h"
#include "clock.h"
#include "memlib.h"

/* Every replay does the same work, so an op's least time leaves out interrupts and page faults. */
enum { REPLAYS = 3 };

/* The present values, of which a gc_usage keeps the greatest. */
struct tally {
    uint64_t live, allocated;
};

struct replay {
    const struct trace *trace;
    uint32_t *root_of; /* for each block */
    uint32_t root_count;
    uint8_t *class_of;     /* for each root that holds an object */
    uint32_t *nanoseconds; /* for each op */
    struct gc *gc;
    struct gc_run *run;
    struct tally classes[GC_CLASSES], whole;
    uint64_t blocks_at_start, free_at_start; /* bytes, when this cycle began */
};

/* Gives each block a root, and uses those of freed blocks again. */
static void assign_roots(struct replay *replay) {
    const struct trace *trace = replay->trace;
    uint32_t *spare = xcalloc(trace->block_count, sizeof *spare);
    uint32_t spare_count = 0, born = 0;
    for (const struct op *op = trace->ops; op < trace->ops + trace->op_count; op++) {
        if (op->block == born)
            replay->root_of[born++] = spare_count ? spare[--spare_count] : replay->root_count++;
        if (op->kind == OP_FREE && op->block != NO_BLOCK)
            spare[spare_count++] = replay->root_of[op->block];
    }
    free(spare);
}

/* A cycle that grew the heap shows what share of the free bytes it could not reuse. */
static void close_cycle(struct replay *replay) {
    struct gc_run *run = replay->run;
    uint64_t grown = run->whole.peak - replay->blocks_at_start;
    uint64_t reused = replay->whole.allocated - grown;
    if (grown && replay->free_at_start)
        run->k = fmax(run->k, 1 - (double)reused / (double)replay->free_at_start);
    run->cycles++;
    replay->whole.allocated = 0;
    for (unsigned i = 0; i < GC_CLASSES; i++)
        replay->classes[i].allocated = 0;
}

static void count_block(struct tally *tally, struct gc_usage *usage, uint64_t bytes,
                        uint64_t grown) {
    usage->live = max_u64(usage->live, tally->live += bytes);
    usage->per_cycle = max_u64(usage->per_cycle, tally->allocated += bytes);
    usage->peak += grown;
}

/* A cycle ends inside gc_alloc, before the new block is taken: that belongs to the next cycle. */
static void count_allocation(struct replay *replay, unsigned size_class) {
    struct gc_run *run = replay->run;
    struct gc_stats stats = gc_stats(replay->gc);
    uint64_t bytes = gc_block_size(size_class);
    uint64_t grown = mem_heapsize() - stats.metadata - run->whole.peak;
    if (stats.cycles > run->cycles) {
        close_cycle(replay);
        replay->blocks_at_start = run->whole.peak;
        replay->free_at_start = run->whole.peak - (stats.occupied - bytes);
    }
    count_block(&replay->classes[size_class], &run->classes[size_class], bytes, grown);
    count_block(&replay->whole, &run->whole, bytes, grown);
}

static void *timed_alloc(struct replay *replay, uint32_t index) {
    uint64_t start = clock_nanoseconds();
    void *object = gc_alloc(replay->gc, (size_t)replay->trace->ops[index].size, 0);
    uint64_t taken = min_u64(clock_nanoseconds() - start, UINT32_MAX);
    if (!replay->nanoseconds[index] || taken < replay->nanoseconds[index])
        replay->nanoseconds[index] = (uint32_t)taken;
    replay->run->pause_nanoseconds =
        max_u64(replay->run->pause_nanoseconds, replay->nanoseconds[index]);
    return object;
}

static void drop_root(struct replay *replay, uint32_t root) {
    void **field = &gc_roots(replay->gc)[root];
    uint64_t bytes = *field ? gc_block_size(replay->class_of[root]) : 0;
    replay->classes[replay->class_of[root]].live -= bytes;
    replay->whole.live -= bytes;
    gc_write(replay->gc, field, NULL);
}

static bool apply(struct replay *replay, uint32_t index) {
    const struct op *op = &replay->trace->ops[index];
    if (op->block == NO_BLOCK)
        return true;
    uint32_t root = replay->root_of[op->block];
    if (op->kind == OP_FREE || (op->kind == OP_REALLOC && op->size == 0)) {
        drop_root(replay, root);
        return true;
    }
    void *object = op->size <= GC_LARGEST ? timed_alloc(replay, index) : NULL;
    if (!object)
        return false;
    drop_root(replay, root);
    gc_write(replay->gc, &gc_roots(replay->gc)[root], object);
    replay->class_of[root] = (uint8_t)gc_class_of((size_t)op->size);
    count_allocation(replay, replay->class_of[root]);
    return true;
}

static void take_sample(struct replay *replay, uint32_t index) {
    struct gc_run *run = replay->run;
    run->sample_count = index / (replay->trace->op_count / GC_SAMPLES + 1) + 1;
    struct gc_sample *sample = &run->samples[run->sample_count - 1];
    sample->ops = index + 1;
    sample->live = max_u64(sample->live, replay->whole.live);
    sample->occupied = max_u64(sample->occupied, gc_stats(replay->gc).occupied);
    sample->blocks = run->whole.peak;
}

static bool refuse(const struct trace *trace, uint32_t index, struct error *error) {
    bool too_large = trace->ops[index].size > GC_LARGEST;
    return fail(error, "%s:%" PRIu32 ": %s %s", trace->name, trace->lines[index],
                too_large ? "the collector's largest object is" : "this needs a --heap of over",
                bytes_text(too_large ? GC_LARGEST : mem_limit()).text);
}

/* Takes a copy, so that each replay starts with its tallies at zero. */
static bool replay_once(struct replay replay, uint32_t work, struct error *error) {
    *replay.run = (struct gc_run){.name = replay.trace->name, .work = work};
    mem_reset_brk();
    replay.gc = gc_create(replay.root_count, work);
    if (!replay.gc)
        return fail(error, "a heap of %s has no room for the roots", bytes_text(mem_limit()).text);
    for (uint32_t i = 0; i < replay.trace->op_count; i++) {
        if (!apply(&replay, i))
            return refuse(replay.trace, i, error);
        take_sample(&replay, i);
    }
    close_cycle(&replay);
    replay.run->metadata = gc_stats(replay.gc).metadata;
    replay.run->pause_work = gc_stats(replay.gc).longest_step;
    return true;
}

bool gc_measure(const struct trace *trace, uint32_t work, struct gc_run *run, struct error *error) {
    struct replay replay = {.trace = trace, .run = run};
    replay.root_of = xcalloc(trace->block_count, sizeof *replay.root_of);
    assign_roots(&replay);
    replay.class_of = xcalloc(replay.root_count, sizeof *replay.class_of);
    replay.nanoseconds = xcalloc(trace->op_count, sizeof *replay.nanoseconds);
    bool fits = true;
    for (int i = 0; fits && i < REPLAYS; i++)
        fits = replay_once(replay, work, error);
    free(replay.root_of);
    free(replay.class_of);
    free(replay.nanoseconds);
    return fits && (run->whole.peak || fail(error, "%s: it allocates nothing", trace->name));
}

uint64_t gc_class_bound(const struct gc_run *run) {
    uint64_t sum = 0;
    for (unsigned i = 0; i < GC_CLASSES; i++)
        sum += gc_usage_bound(run->classes[i]);
    return sum;
}

uint64_t gc_k_bound(const struct gc_run *run) {
    unsigned smallest = 0;
    while (!run->classes[smallest].peak)
        smallest++;
    struct gc_load load = {(double)run->whole.live, (double)run->whole.per_cycle, run->k,
                           (double)gc_block_size(smallest)};
    return (uint64_t)gc_need(load, (double)run->cycles);
}

void gc_worst_trace(struct trace *trace, uint32_t count, uint64_t size) {
    enum { TURNOVER = 10 }; /* enough for several cycles at the slowest pace */
    *trace = (struct trace){.name = xstrdup("the worst case")};
    for (uint32_t i = 0; i < count; i++)
        trace_add_malloc(trace, size);
    for (uint32_t i = 0; i < TURNOVER * count; i++)
        trace_add_free(trace, trace_add_malloc(trace, size));
}
