/* A fence of known bytes stands on each side of the heap, and the upper one moves with the break.
 * A store just outside the heap shows as a changed byte. */
#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "driver/worker/worker.h"
#include "memlib.h"

enum { FENCE_BYTE = 0xa5, NEAREST = 32 };

static char intact[MEM_MARGIN];
static bool refused;

static char *heap_break(void) {
    return (char *)mem_heap_lo() + mem_heapsize();
}

static void check_part(const char *part, size_t size) {
    if (memcmp(part, intact, size) == 0)
        return;
    while (*part == intact[0])
        part++;
    worker.mailbox->verdict.block.offset = heap_offset(part);
    worker_fail(FAIL_PAST_BREAK);
}

/* A size that is merely huge also arrives as a negative number, and its refusal is no offence. */
static void check_not_shrinking(intptr_t increment) {
    uint32_t op = worker.mailbox->progress.op;
    bool huge_request = op != NO_OP && worker.steps[op].may_fail;
    if (increment >= 0 || increment < -(intptr_t)mem_heapsize() || huge_request)
        return;
    char call[48];
    snprintf(call, sizeof call, "mem_sbrk(%ld)", (long)increment);
    break_rule(RULE_BREAK, call);
}

/* The first pass hands out zeros, as a new heap has, and the second leaves the fence's bytes. So
 * an allocator that counts on zeros fails in the second pass, which tells its author why. */
static void before_sbrk(intptr_t increment) {
    check_not_shrinking(increment);
    if ((size_t)increment > mem_limit() - mem_heapsize()) {
        refused = true;
        return;
    }
    size_t moved = (size_t)min_u64((size_t)increment, MEM_MARGIN);
    check_part(heap_break(), moved);
    if (worker.mailbox->progress.pass == PASS_FIRST)
        memset(heap_break(), 0, moved);
    memset(heap_break() + increment + MEM_MARGIN - moved, FENCE_BYTE, moved);
}

void fence_raise(void) {
    memset(intact, FENCE_BYTE, MEM_MARGIN);
    memset((char *)mem_heap_lo() - MEM_MARGIN, FENCE_BYTE, 2 * MEM_MARGIN);
    mem_observe(before_sbrk);
}

void fence_check(bool thoroughly) {
    size_t size = thoroughly ? MEM_MARGIN : NEAREST;
    check_part(heap_break(), size);
    check_part(worker.heap - size, size);
}

void fence_lower(void) {
    mem_observe(NULL);
}

bool fence_take_refusal(void) {
    bool was_refused = refused;
    refused = false;
    return was_refused;
}
