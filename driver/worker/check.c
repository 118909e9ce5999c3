/* The checked replay. Level 0 checks alignment and bounds; 1 adds overlap and payloads; 2 adds
 * every live block and the allocator's own checker after every op. */
#include "base/number.h"
#include "base/rng.h"
#include "driver/worker/bitset.h"
#include "driver/worker/pattern.h"
#include "driver/worker/worker.h"
#include "memlib.h"

enum { PAGE = 4096 }; /* for a library's footprint, whatever the machine's pages are */

struct block {
    char *payload; /* NULL in an empty slot */
    size_t size;
    uint64_t seed;
    uint32_t op; /* the latest that allocated it */
};

static struct block *blocks; /* by slot */
static struct bitset live_bytes, used_pages;
static struct progress *progress;
static struct verdict *verdict;
static struct figures *figures;

/* An empty block takes one byte here, since its pointer must be unique. */
static uint64_t span_of(const struct block *block) {
    return block->size ? block->size : 1;
}

static struct extent extent_of(const struct block *block) {
    return (struct extent){heap_offset(block->payload), block->size, block->op};
}

struct extent live_block_within(const char *address, uint64_t size) {
    const struct block *lowest = NULL;
    uint64_t start = (uintptr_t)address;
    bool any = bitset_any(&live_bytes, start, size);
    for (const struct block *block = blocks; any && block < blocks + worker.job->slot_count;
         block++) {
        uint64_t at = (uintptr_t)block->payload;
        if (at && at < start + size && start < at + span_of(block) &&
            (!lowest || at < (uintptr_t)lowest->payload))
            lowest = block;
    }
    return lowest ? extent_of(lowest) : (struct extent){.op = NO_OP};
}

/* ---- Payloads ---- */

static _Noreturn void fail_on_bytes(const struct block *block, size_t size,
                                    enum failure_kind kind) {
    verdict->block = extent_of(block);
    for (size_t i = 0; i < size; i++) {
        uint8_t expected = kind == FAIL_CALLOC ? 0 : pattern_byte(block->seed, i);
        uint8_t found = (uint8_t)block->payload[i];
        if (found != expected && verdict->count++ == 0)
            verdict->position = i;
        if (verdict->count > 0 && i - verdict->position < SHOWN_BYTES) {
            verdict->expected[i - verdict->position] = expected;
            verdict->found[i - verdict->position] = found;
        }
    }
    worker_fail(kind);
}

static void verify(const struct block *block, size_t size, enum failure_kind kind) {
    if (worker.job->level > 0 && size > 0 && !pattern_holds(block->payload, block->seed, size))
        fail_on_bytes(block, size, kind);
}

static void verify_zeroed(const struct block *block) {
    for (size_t i = 0; i < block->size; i++)
        if (block->payload[i])
            fail_on_bytes(block, block->size, FAIL_CALLOC);
}

static void verify_all(void) {
    for (uint32_t slot = 0; slot < worker.job->slot_count; slot++)
        verify(&blocks[slot], blocks[slot].size, FAIL_PAYLOAD);
}

/* ---- Places ---- */

static bool in_bounds(const struct block *block) {
    uintptr_t at = (uintptr_t)block->payload;
    if (!worker.heap)
        return block->size <= UINTPTR_MAX - at;
    uintptr_t offset = at - (uintptr_t)worker.heap;
    return offset <= mem_heapsize() && block->size <= mem_heapsize() - offset;
}

static void count_pages(const struct block *block) {
    uint64_t at = (uintptr_t)block->payload, first = at / PAGE;
    uint64_t count = (at + span_of(block) - 1) / PAGE - first + 1;
    figures->heap_bytes += PAGE * bitset_add(&used_pages, first, count);
}

/* Checks where a block lies, and makes it live. */
static void admit(uint32_t slot, struct block block) {
    uint64_t at = (uintptr_t)block.payload;
    enum failure_kind kind = FAIL_NONE;
    if (!in_bounds(&block))
        kind = FAIL_BOUNDS;
    else if (at & (worker.job->alignment - 1))
        kind = FAIL_ALIGNMENT;
    else if (worker.job->level > 0 &&
             bitset_add(&live_bytes, at, span_of(&block)) < span_of(&block))
        kind = FAIL_OVERLAP;
    if (kind != FAIL_NONE) {
        verdict->block = extent_of(&block);
        if (kind == FAIL_OVERLAP)
            verdict->other = live_block_within(block.payload, span_of(&block));
        worker_fail(kind);
    }
    if (!worker.heap && progress->pass == PASS_FIRST)
        count_pages(&block);
    blocks[slot] = block;
}

/* Takes a block out of the live set, to be handed back to the allocator. */
static struct block release(uint32_t slot) {
    struct block block = blocks[slot];
    verify(&block, block.size, FAIL_PAYLOAD);
    if (block.payload && worker.job->level > 0)
        bitset_remove(&live_bytes, (uintptr_t)block.payload, span_of(&block));
    blocks[slot] = (struct block){0};
    return block;
}

/* ---- Calls ---- */

static void enter_allocator(enum phase phase) {
    progress->phase = phase;
    if (worker.watcher.before_call)
        worker.watcher.before_call();
    progress->beat++;
}

static void leave_allocator(const char *payload, uint64_t size) {
    progress->beat++;
    if (worker.heap)
        figures->heap_bytes = mem_heapsize();
    if (worker.watcher.after_call)
        worker.watcher.after_call(payload, size);
}

static char *call(const struct step *step, char *old) {
    const struct allocator *allocator = &worker.allocator;
    size_t size = (size_t)step->size;
    if (step->kind == STEP_MALLOC)
        return allocator->malloc(size);
    if (step->kind == STEP_FREE) {
        allocator->free(old);
        return NULL;
    }
    if (step->kind == STEP_CALLOC && allocator->calloc)
        return allocator->calloc(step->count, size);
    if (step->kind != STEP_CALLOC && allocator->realloc)
        return allocator->realloc(old, size);
    worker_fail(FAIL_MISSING);
}

/* A product that overflows is more than any heap holds. */
static size_t size_asked(const struct step *step) {
    size_t count = step->kind == STEP_CALLOC && step->count ? step->count : 1;
    return step->size > SIZE_MAX / count ? SIZE_MAX : (size_t)step->size * count;
}

static void accept_refusal(const struct step *step, const struct block *old) {
    verdict->detail = worker.heap && fence_take_refusal();
    if (!step->may_fail)
        worker_fail(FAIL_OUT_OF_MEMORY);
    if (old->payload) {
        admit(step->slot, *old);
        verify(old, old->size, FAIL_PAYLOAD);
    }
}

static void accept_block(const struct step *step, struct block block, const struct block *old) {
    block.seed = old->payload ? old->seed : mix64((uint64_t)progress->pass << 32 | block.op);
    verdict->other = extent_of(old);
    admit(step->slot, block);
    size_t kept = (size_t)min_u64(old->size, block.size);
    verify(&block, kept, FAIL_REALLOC);
    if (step->kind == STEP_CALLOC)
        verify_zeroed(&block);
    if (worker.job->level > 0)
        pattern_fill(block.payload, block.seed, kept, block.size);
}

static void check_step(const struct step *step) {
    progress->phase = PHASE_OP;
    struct block old = release(step->slot), block = {.size = size_asked(step), .op = progress->op};
    if (step->size > SIZE_MAX)
        worker_fail(FAIL_OUT_OF_MEMORY);
    enter_allocator(PHASE_OP);
    block.payload = call(step, old.payload);
    leave_allocator(block.payload, block.size);
    if (block.payload)
        accept_block(step, block, &old);
    else if (block.size > 0)
        accept_refusal(step, &old);
}

static void check_heap(void) {
    if (worker.heap)
        fence_check(worker.job->level > 1);
    if (worker.job->level < 2)
        return;
    verify_all();
    if (!worker.allocator.check)
        return;
    enter_allocator(PHASE_CHECKHEAP);
    const char *problem = worker.allocator.check();
    progress->beat++;
    if (problem)
        worker_fail_saying(FAIL_CHECKHEAP, problem);
}

/* A global that differs from one mm_init to the next is the usual reason for a second failing. */
static void compare_globals(void) {
    static uint64_t first[MOST_GLOBALS];
    for (uint32_t i = 0; i < worker.job->global_count; i++) {
        uint64_t hash = hash_bytes(0, worker.module + worker.job->globals[i].address,
                                   worker.job->globals[i].size);
        if (progress->pass == PASS_FIRST)
            first[i] = hash;
        figures->stale_globals |= (uint64_t)(hash != first[i]) << i;
    }
}

static void start_heap(void) {
    mem_reset_brk();
    fence_raise();
    enter_allocator(PHASE_INIT);
    bool started = worker.allocator.init();
    leave_allocator(NULL, 0);
    compare_globals();
    verdict->detail = fence_take_refusal();
    if (!started)
        worker_fail(FAIL_INIT);
    check_heap();
}

/* A library cannot start afresh, so what the trace leaves is freed. */
static void end_pass(void) {
    progress->phase = PHASE_END;
    if (worker.heap)
        fence_check(true);
    else
        verify_all();
    for (uint32_t slot = 0; slot < worker.job->slot_count; slot++) {
        char *payload = release(slot).payload;
        if (payload && !worker.heap) {
            progress->beat++;
            worker.allocator.free(payload);
            progress->beat++;
        }
    }
}

static void check_pass(enum pass pass, uint32_t op_count) {
    progress->pass = pass;
    progress->op = NO_OP;
    if (worker.heap)
        start_heap();
    for (uint32_t op = 0; op < op_count; op++) {
        progress->op = op;
        check_step(&worker.steps[op]);
        check_heap();
    }
    end_pass();
    fence_lower();
}

void check_trace(void) {
    static const struct watcher *const WATCHERS[] = {[WATCH_COST] = &COST_WATCHER,
                                                     [WATCH_EVENTS] = &EVENT_WATCHER,
                                                     [WATCH_STORES] = &STORE_WATCHER,
                                                     [WATCH_BLAME] = &BLAME_WATCHER,
                                                     [WATCH_DEBUGGER] = &DEBUGGER_WATCHER};
    progress = &worker.mailbox->progress;
    verdict = &worker.mailbox->verdict;
    figures = &worker.mailbox->figures;
    blocks = worker_table(worker.job->slot_count, sizeof *blocks);
    if (worker.job->watching != WATCH_NOTHING)
        worker.watcher = *WATCHERS[worker.job->watching];
    check_pass(PASS_FIRST, worker.job->op_count);
    if (worker.watcher.finish)
        worker.watcher.finish();
}

void check_trace_again(void) {
    uint64_t heap_bytes = figures->heap_bytes;
    if (worker.heap && worker.job->second_op_count > 0)
        check_pass(PASS_SECOND, worker.job->second_op_count);
    figures->heap_bytes = heap_bytes;
}
