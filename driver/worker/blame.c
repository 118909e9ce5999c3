/* The watcher that gathers evidence on which line is guilty. It knows nothing of block layout:
 * only where the heap and the live payloads are. It fails nothing but a hang, so that a replay
 * ends as it does in the plain build. */
#include <string.h>

#include "base/number.h"
#include "driver/worker/bitset.h"
#include "driver/worker/worker.h"
#include "memlib.h"

enum { LOOP_SAMPLES = 400, WIDEST_LOAD = 16, BUDGET_PER_BYTE = 16 };

static struct evidence *evidence;

static struct sighting sight(const char *address, size_t size) {
    struct sighting sighting = {.access = {heap_offset(address), size, worker.mailbox->progress.op},
                                .victim.op = NO_OP};
    capture_stack(&sighting.stack);
    return sighting;
}

/* ---- A call that does not end ---- */

static uint64_t spent, allowed;
static struct stack samples[LOOP_SAMPLES];

/* Frame `level` of a stack, counting from the outermost. */
static uint32_t pc_at(const struct stack *stack, uint32_t level) {
    return level < stack->depth ? stack->pcs[stack->depth - 1 - level] : 0;
}

/* The loop is in the outermost frame that moves. Its helpers come and go below it. */
static uint32_t level_of_loop(void) {
    for (uint32_t level = 0; level + 1 < samples[0].depth; level++)
        for (int i = 1; i < LOOP_SAMPLES; i++)
            if (pc_at(&samples[i], level) != pc_at(&samples[0], level))
                return level;
    return samples[0].depth ? samples[0].depth - 1 : 0;
}

static void add_to_loop(uint32_t pc) {
    struct stack *loop = &evidence->loop;
    for (uint32_t i = 0; i < loop->depth; i++)
        if (loop->pcs[i] == pc)
            return;
    if (pc && loop->depth < MOST_FRAMES)
        loop->pcs[loop->depth++] = pc;
}

static _Noreturn void fail_in_loop(void) {
    uint32_t level = level_of_loop();
    for (int i = 0; i < LOOP_SAMPLES; i++)
        add_to_loop(pc_at(&samples[i], level));
    struct stack *stack = &worker.mailbox->verdict.stack;
    for (stack->depth = 0; stack->depth <= level; stack->depth++)
        stack->pcs[stack->depth] = pc_at(&samples[0], level - stack->depth);
    worker_fail(FAIL_TIMEOUT);
}

static void spend(void) {
    if (++spent <= allowed)
        return;
    capture_stack(&samples[spent - allowed - 1]);
    if (spent - allowed == LOOP_SAMPLES)
        fail_in_loop();
}

/* ---- Stores that a realloc's result depends on ---- */

static struct sighting old_overwritten;

static bool covers(const char *address, size_t size, int64_t watched) {
    return watched != NO_OFFSET && (uint64_t)watched - (uint64_t)heap_offset(address) < size;
}

static bool in_watched_op(void) {
    if (worker.job->watch_op == NO_OP)
        return evidence->stray_read.stack.depth == 0;
    return worker.mailbox->progress.op == worker.job->watch_op;
}

static void watch(const char *address, size_t size, bool is_store) {
    if (!in_watched_op())
        return;
    if (covers(address, size, worker.job->watch_old) && !evidence->old_was_read) {
        if (is_store)
            old_overwritten = sight(address, size);
        else
            evidence->old_was_read = true;
    }
    if (is_store && covers(address, size, worker.job->watch_new))
        evidence->watched = old_overwritten.stack.depth ? old_overwritten : sight(address, size);
}

static void on_copy(void) {
    if (worker.mailbox->progress.op == worker.job->watch_op)
        evidence->last_copy = sight(NULL, 0);
}

/* ---- Accesses to bytes that are not the allocator's ---- */

/* gcc reports `*p |= 1` as a load alone. So a stray load is looked at again a moment later. */
static struct {
    const char *address;
    char before[WIDEST_LOAD];
    struct sighting sighting;
} pending;

static void settle_pending(void) {
    size_t size = (size_t)pending.sighting.access.size;
    if (pending.address && memcmp(pending.address, pending.before, size) != 0)
        evidence->damage = pending.sighting;
    pending.address = NULL;
}

static void check_trespass(const char *address, size_t size, bool is_store) {
    uint64_t from_margin = (uint64_t)heap_offset(address) + MEM_MARGIN;
    if (from_margin >= mem_limit() + 2 * MEM_MARGIN - WIDEST_LOAD) /* a global, or a crash */
        return;
    uint64_t offset = from_margin - MEM_MARGIN, heap_size = mem_heapsize();
    uint64_t inside = offset < heap_size ? min_u64(size, heap_size - offset) : 0;
    struct extent victim = live_block_within(address, inside);
    if (victim.size == 0 && inside == size)
        return;
    struct sighting sighting = sight(address, size);
    if (victim.size > 0)
        sighting.victim = victim;
    if (is_store) {
        evidence->damage = sighting;
    } else if (size <= WIDEST_LOAD) {
        if (victim.size > 0 && evidence->stray_read.stack.depth == 0)
            evidence->stray_read = sighting;
        pending.address = address;
        pending.sighting = sighting;
        memcpy(pending.before, address, size);
    }
}

/* ---- Loads of tags and links that were never stored ---- */

static struct bitset stored; /* heap offsets that the allocator has set, and not handed out since */
static uint64_t stored_end;
static char unset_bytes[WIDEST_LOAD];

/* Bytes that are read only to be rewritten, as in setting one bit of a new header, are no fault. */
static void withdraw_if_set(const char *address, size_t size, bool is_store) {
    const struct extent *read = &evidence->unset_read.access;
    if (evidence->unset_read.stack.depth > 0 &&
        ((is_store && covers(address, size, read->offset)) ||
         memcmp(worker.heap + read->offset, unset_bytes, (size_t)read->size) != 0))
        evidence->unset_read.stack.depth = 0;
}

static void check_unset(const char *address, size_t size, bool is_store) {
    uint64_t offset = (uint64_t)heap_offset(address), heap_size = mem_heapsize();
    if (worker.job->level == 0 || offset >= heap_size || size > heap_size - offset)
        return;
    withdraw_if_set(address, size, is_store);
    if (!is_store && size > WIDEST_LOAD)
        return;
    bool unset = bitset_add(&stored, offset, size) == size;
    stored_end = max_u64(stored_end, offset + size);
    if (unset && !is_store && live_block_within(address, size).size == 0) {
        evidence->unset_read = sight(address, size);
        memcpy(unset_bytes, address, size);
    }
}

static void forget_stores(uint64_t offset, uint64_t size) {
    if (offset < stored_end)
        bitset_remove(&stored, offset, min_u64(size, stored_end - offset));
}

/* ---- The watcher ---- */

static const void *trail[MOST_FRAMES];
static uint64_t trail_length;

static void on_access(const char *address, size_t size, bool is_store) {
    settle_pending();
    spend();
    watch(address, size, is_store);
    if (evidence->damage.stack.depth > 0)
        return;
    check_unset(address, size, is_store);
    check_trespass(address, size, is_store);
}

static void on_basic_block(const void *pc) {
    spend();
    trail[trail_length++ % MOST_FRAMES] = pc;
}

/* An allocator may copy or clear a block byte by byte, so a large request is allowed more. */
static void before_call(void) {
    uint32_t op = worker.mailbox->progress.op;
    uint64_t size = op == NO_OP || worker.steps[op].may_fail ? 0 : worker.steps[op].size;
    bool copies = op != NO_OP && worker.steps[op].kind != STEP_MALLOC;
    evidence = &worker.mailbox->evidence;
    if (worker.mailbox->progress.phase == PHASE_INIT)
        forget_stores(0, stored_end);
    if (evidence->damage.stack.depth == 0)
        evidence->unset_read.stack.depth = 0;
    spent = trail_length = 0;
    allowed =
        worker.job->budget ? worker.job->budget + copies * BUDGET_PER_BYTE * size : UINT64_MAX;
}

static void after_call(const char *payload, uint64_t size) {
    settle_pending();
    if (payload)
        forget_stores((uint64_t)heap_offset(payload), size);
}

static void finish(void) {
    struct stack *out = &worker.mailbox->evidence.trail;
    settle_pending();
    for (out->depth = 0; out->depth < min_u64(trail_length, MOST_FRAMES); out->depth++)
        out->pcs[out->depth] = module_address(trail[(trail_length - 1 - out->depth) % MOST_FRAMES]);
}

const struct watcher BLAME_WATCHER = {before_call,    on_access,  on_copy,
                                      on_basic_block, after_call, finish};
