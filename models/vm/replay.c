/* A trace has no loads or stores, so the program is taken to write the bytes that it has just been
 * given, and to read a block just before freeing it. The allocator's accesses are its real ones. */
#include <stdlib.h>

#include "base/number.h"
#include "models/vm/stream.h"

/* The check of payloads takes real memory, so a trace with more live than this goes without. */
enum { MOST_FILLED = 1 << 30 };

struct block {
    uint64_t address, size; /* the size is of the part that is touched */
};

struct replay {
    struct vm_stream *stream;
    const struct trace *trace;
    struct vm_program program;
    struct block *blocks;
    uint64_t scans_done;
    bool good;
    struct error error;
};

static void add(struct replay *replay, uint64_t address, uint64_t size, enum vm_access access) {
    replay->good =
        replay->good && stream_add(replay->stream, address, size, access, &replay->error);
}

static void read_block(struct replay *replay, uint32_t block) {
    add(replay, replay->blocks[block].address, replay->blocks[block].size, VM_READ);
}

static void place_block(struct replay *replay, const struct event *event) {
    const struct op *op = &replay->trace->ops[event->op];
    if (op->block == NO_BLOCK)
        return;
    struct block *block = &replay->blocks[op->block];
    uint64_t written = block->size;
    block->address = replay->program.base + (uint64_t)event->offset;
    block->size = op->kind == OP_FREE ? 0 : min_u64(event->size, replay->program.touch);
    if (block->size > written)
        add(replay, block->address + written, block->size - written, VM_WRITE);
}

/* Scans are spaced evenly, and visit the blocks from the oldest. */
static void scan_if_due(struct replay *replay, uint64_t ops_done) {
    uint64_t scans = replay->program.scans;
    for (; replay->scans_done < min_u64(scans, ops_done * (scans + 1) / replay->trace->op_count);
         replay->scans_done++)
        for (uint32_t block = 0; block < replay->trace->block_count; block++)
            read_block(replay, block);
}

static void prepare_for(struct replay *replay, uint32_t index) {
    const struct op *op = replay->trace->ops + index;
    if (index < replay->trace->op_count && op->kind == OP_FREE && op->block != NO_BLOCK)
        read_block(replay, op->block);
}

static void see(void *context, const struct event *event) {
    struct replay *replay = context;
    uint64_t before = replay->stream->total;
    if (event->kind == EVENT_LOAD || event->kind == EVENT_STORE) {
        add(replay, replay->program.base + (uint64_t)event->offset, event->size,
            event->kind == EVENT_LOAD ? VM_READ : VM_WRITE);
        replay->stream->own += replay->stream->total - before;
    } else if (event->kind == EVENT_DONE) {
        place_block(replay, event);
        scan_if_due(replay, event->op + 1);
        prepare_for(replay, event->op + 1);
    }
}

enum ending stream_replay(struct vm_stream *stream, struct subject *subject,
                          const struct trace *trace, struct vm_program program,
                          struct error *error) {
    struct replay replay = {.stream = stream, .trace = trace, .program = program, .good = true};
    replay.blocks = xcalloc(trace->block_count, sizeof *replay.blocks);
    if (!subject_has_heap(subject))
        replay.program.base = 0;
    struct observer observer = {see, &replay,
                                .accesses = subject_has_heap(subject) && !program.payload_only};
    struct settings settings = {.level = trace_peak(trace, 1) <= MOST_FILLED};
    enum ending ending = observe(subject, trace, &settings, observer, error);
    free(replay.blocks);
    if (replay.good)
        return ending;
    error_set(error, "%s on %s: %s", subject->name, trace->name, replay.error.text);
    return ENDED_IN_ERROR;
}
