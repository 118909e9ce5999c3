/* The small watchers of the checked replay: cost, events and the debugger's stop. */
#include <errno.h>
#include <unistd.h>

#include "base/number.h"
#include "driver/worker/worker.h"
#include "memlib.h"

/* ---- Cost: a load or a store counts 1, and a long one 1 for every 64 bytes. ---- */

static void count_access(const char *address, size_t size, bool is_store) {
    (void)address, (void)is_store;
    worker.mailbox->figures.accesses += (size - 1) / 64 + 1;
}

const struct watcher COST_WATCHER = {.access = count_access};

/* ---- Events, sent to the driver a buffer at a time ---- */

static struct event events[2048];
static size_t event_count;

static void flush_events(void) {
    const char *next = (const char *)events, *end = (const char *)(events + event_count);
    event_count = 0;
    while (next < end) {
        ssize_t written = write(FD_EVENTS, next, (size_t)(end - next));
        if (written < 0 && errno != EINTR)
            _exit(1);
        next += written > 0 ? written : 0;
    }
}

static void emit(enum event_kind kind, int64_t offset, uint64_t size) {
    events[event_count++] = (struct event){offset, size, worker.mailbox->progress.op, kind};
    if (event_count == sizeof events / sizeof *events)
        flush_events();
}

static void emit_access(const char *address, size_t size, bool is_store) {
    uint64_t offset = (uint64_t)heap_offset(address), end = mem_heapsize() + MEM_MARGIN;
    if (offset < end)
        emit(is_store ? EVENT_STORE : EVENT_LOAD, (int64_t)offset, min_u64(size, end - offset));
}

static void emit_store(const char *address, size_t size, bool is_store) {
    if (is_store)
        emit_access(address, size, true);
}

static void emit_result(const char *payload, uint64_t size) {
    static uint64_t heap_bytes;
    if (heap_bytes != worker.mailbox->figures.heap_bytes && worker.heap) {
        heap_bytes = worker.mailbox->figures.heap_bytes;
        emit(EVENT_GROWN, 0, heap_bytes);
    }
    if (worker.mailbox->progress.op != NO_OP)
        emit(EVENT_DONE, heap_offset(payload), payload ? size : 0);
}

const struct watcher EVENT_WATCHER = {
    .access = emit_access, .after_call = emit_result, .finish = flush_events};
const struct watcher STORE_WATCHER = {
    .access = emit_store, .after_call = emit_result, .finish = flush_events};

/* ---- The debugger has a breakpoint on this function. ---- */

EXPORTED void before_the_chosen_op(void);
__attribute__((noinline)) void before_the_chosen_op(void) {
    __asm__ volatile("");
}

static void pause_if_chosen(void) {
    const struct progress *progress = &worker.mailbox->progress;
    uint32_t pass = worker.job->second_op_count ? PASS_SECOND : PASS_FIRST;
    if (progress->op == worker.job->watch_op && progress->pass == pass &&
        progress->phase != PHASE_CHECKHEAP)
        before_the_chosen_op();
}

const struct watcher DEBUGGER_WATCHER = {.before_call = pause_if_chosen};
