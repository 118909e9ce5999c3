#include "driver/explain.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "driver/phrase.h"

static struct phrase bytes_phrase(const struct verdict *verdict) {
    size_t count = (size_t)min_u64(SHOWN_BYTES, verdict->block.size - verdict->position);
    char hex[2][3 * SHOWN_BYTES + 1] = {"", ""};
    for (size_t i = 0; i < count; i++) {
        snprintf(hex[0] + 3 * i, 4, " %02x", verdict->expected[i]);
        snprintf(hex[1] + 3 * i, 4, " %02x", verdict->found[i]);
    }
    return phrase("%" PRIu64 " byte%s wrong, the first being byte %" PRIu64 ": expected%s, found%s",
                  verdict->count, verdict->count == 1 ? " is" : "s are", verdict->position, hex[0],
                  hex[1]);
}

/* ---- One teller for each kind of failure ---- */

struct story {
    FILE *out;
    const struct trial *trial;
    const struct verdict *verdict;
    const struct progress *progress;
    uint64_t heap;
    const char *call, *block, *other;
};

static const char *returned_place(const struct story *story, struct phrase *room) {
    *room = place_phrase(story->trial->subject, story->verdict->block.offset);
    return room->text;
}

static void tell_load(const struct story *story) {
    const char *symbol = strstr(story->verdict->text, "undefined symbol: ");
    if (symbol)
        fprintf(story->out, "It uses %s, which is defined nowhere.", strchr(symbol, ':') + 2);
    else
        fprintf(story->out, "It cannot be loaded: %s.", story->verdict->text);
}

static void tell_missing(const struct story *story) {
    fprintf(story->out, "It does not define %.*s.", (int)strcspn(story->call, "("), story->call);
}

static void tell_init(const struct story *story) {
    fprintf(story->out, "mm_init reported failure%s.",
            story->verdict->detail ? ", after mem_sbrk refused it memory" : "");
}

static void tell_out_of_memory(const struct story *story) {
    const struct job *job = &story->trial->job;
    fprintf(story->out, "%s returned NULL.", story->call);
    if (!subject_has_heap(story->trial->subject))
        return;
    if (job->peak > job->heap_limit)
        fprintf(story->out,
                " The trace has %s live at its peak, so no allocator could fit it in "
                "a heap of %s: raise --heap.",
                bytes_text(job->peak).text, bytes_text(job->heap_limit).text);
    else
        fprintf(story->out, " %s the heap has %s of the %s that it may.",
                story->verdict->detail ? "mem_sbrk refused to go on:" : "mem_sbrk refused nothing:",
                bytes_text(story->heap).text, bytes_text(job->heap_limit).text);
}

static void tell_bounds(const struct story *story) {
    struct extent block = story->verdict->block;
    if (block.offset >= 0 && (uint64_t)block.offset <= story->heap)
        fprintf(story->out,
                "%s returned heap offset %" PRId64 ", so the block runs past the end "
                "of the heap, which has %" PRIu64 " bytes.",
                story->call, block.offset, story->heap);
    else
        fprintf(story->out,
                "%s returned a pointer that is not in the heap (offset %" PRId64
                " in a heap of %" PRIu64 " bytes). Every block must come from mem_sbrk.",
                story->call, block.offset, story->heap);
}

static void tell_alignment(const struct story *story) {
    uint64_t alignment = story->trial->job.alignment;
    fprintf(story->out, "%s returned %s, which is %" PRIu64 " past a multiple of %" PRIu64 ".",
            story->call, returned_place(story, &(struct phrase){0}),
            (uint64_t)story->verdict->block.offset % alignment, alignment);
}

static void tell_overlap(const struct story *story) {
    if (story->progress->pass == PASS_TIMED)
        fprintf(story->out,
                "While it was timed, the heap stayed smaller than the %s that were "
                "live, so blocks overlapped.",
                bytes_text(story->trial->job.peak).text);
    else
        fprintf(story->out, "%s returned %s, so the new block overlaps %s, which is still live.",
                story->call, returned_place(story, &(struct phrase){0}), story->other);
}

static void tell_payload(const struct story *story) {
    bool at_end = story->progress->phase == PHASE_END;
    fprintf(story->out, "The payload of %s was changed while it was live. %s. This was seen at %s.",
            story->block, bytes_phrase(story->verdict).text,
            at_end ? "the end of the trace" : story->call);
}

static void tell_realloc(const struct story *story) {
    bool moved = story->verdict->block.offset != story->verdict->other.offset;
    fprintf(story->out, "%s did not keep the contents of %s, %s %s. %s.", story->call, story->other,
            moved ? "which it moved to" : "which stayed at",
            returned_place(story, &(struct phrase){0}), bytes_phrase(story->verdict).text);
}

static void tell_calloc(const struct story *story) {
    fprintf(story->out, "%s returned a block at %s that is not all zeros. %s.", story->call,
            returned_place(story, &(struct phrase){0}), bytes_phrase(story->verdict).text);
}

static void tell_past_break(const struct story *story) {
    int64_t offset = story->verdict->block.offset;
    bool at_end = story->progress->phase == PHASE_END;
    fprintf(story->out,
            "%s wrote at heap offset %" PRId64 ", %s. Only what mem_sbrk has handed "
            "out may be written.",
            at_end ? "The allocator" : story->call, offset,
            offset < 0
                ? "before the start of the heap"
                : phrase("past the break: the heap has %" PRIu64 " bytes", story->heap).text);
}

static void tell_checkheap(const struct story *story) {
    struct phrase after =
        call_phrase(story->trial->subject, story->trial->plan->trace, story->progress->op);
    fprintf(story->out, "After %s, mm_checkheap found the heap unsound: %s", after.text,
            story->verdict->text);
}

static void tell_address(const struct story *story) {
    uint64_t address = story->verdict->position;
    int64_t offset = story->verdict->block.offset;
    fprintf(story->out, " at address 0x%" PRIx64, address);
    if (address < 4096)
        fprintf(story->out, ", which is NULL%s", address ? " plus an offset" : "");
    else if (subject_has_heap(story->trial->subject) && offset < 0 && offset > -(1 << 30))
        fprintf(story->out, ", %" PRId64 " bytes before the heap", -offset);
    else if (subject_has_heap(story->trial->subject))
        fputs(", which is outside the heap", story->out);
}

static void tell_crash(const struct story *story) {
    int number = story->verdict->detail;
    fprintf(story->out, "%s crashed: %s", story->call, strsignal(number));
    if (story->verdict->block.offset != NO_OFFSET)
        tell_address(story);
    else if (number == SIGSEGV || number == SIGBUS)
        fputs(", at an address that no pointer can hold, such as a payload's bytes", story->out);
    else if (number == SIGABRT)
        fputs(", as by a failed assert", story->out);
    else if (number == SIGKILL)
        fputs(", as when the machine runs out of memory", story->out);
    fputs(story->verdict->stack.depth == MOST_FRAMES
              ? ". The stack is deep: is a recursion endless?"
              : ".",
          story->out);
}

static void tell_exit(const struct story *story) {
    fprintf(story->out, "%s did not return: it ended the process, with exit status %d.",
            story->call, story->verdict->detail);
}

static void tell_timeout(const struct story *story) {
    fprintf(story->out, "%s did not return within %g s%s.", story->call,
            story->trial->link.patience,
            story->trial->subject->has_hung ? ", after an earlier call had hung" : "");
}

static const struct {
    const char *name, *demand;
} RULE_TEXTS[RULES] = {
    [RULE_LIBC_MALLOC] = {"no-libc-malloc", "an allocator may not use libc's"},
    [RULE_SYSTEM_MEMORY] = {"no-system-memory", "all memory must come from mem_sbrk"},
    [RULE_BREAK] = {"no-moving-the-break-back", "the heap may only grow"},
    [RULE_PROCESSES] = {"no-processes", "an allocator may not start a process"},
    [RULE_GLOBALS] = {"max-globals", "metadata belongs in the heap"},
};

const char *rule_name(enum rule rule) {
    return RULE_TEXTS[rule].name;
}

static void tell_rule(const struct story *story) {
    enum rule rule = (enum rule)story->verdict->detail;
    fprintf(story->out, "%s called %s, which breaks the rule %s: %s.", story->call,
            story->verdict->text, rule_name(rule), RULE_TEXTS[rule].demand);
}

static void (*const TELLERS[FAIL_KINDS])(const struct story *) = {
    [FAIL_COMPILE] = tell_load,        [FAIL_LOAD] = tell_load,
    [FAIL_MISSING] = tell_missing,     [FAIL_INIT] = tell_init,
    [FAIL_BOUNDS] = tell_bounds,       [FAIL_OUT_OF_MEMORY] = tell_out_of_memory,
    [FAIL_ALIGNMENT] = tell_alignment, [FAIL_OVERLAP] = tell_overlap,
    [FAIL_PAYLOAD] = tell_payload,     [FAIL_REALLOC] = tell_realloc,
    [FAIL_CALLOC] = tell_calloc,       [FAIL_PAST_BREAK] = tell_past_break,
    [FAIL_CHECKHEAP] = tell_checkheap, [FAIL_CRASH] = tell_crash,
    [FAIL_EXIT] = tell_exit,           [FAIL_TIMEOUT] = tell_timeout,
    [FAIL_RULE] = tell_rule,
};

/* ---- The whole message ---- */

static const char *global_at(const struct symbols *symbols, uint32_t address) {
    for (size_t i = 0; i < symbols->count; i++)
        if (symbols->items[i].kind == SYMBOL_VARIABLE && symbols->items[i].address == address)
            return symbols->items[i].name;
    return "?";
}

static void tell_second_pass(const struct story *story) {
    const struct job *job = &story->trial->job;
    uint64_t stale = story->trial->outcome.figures.stale_globals;
    fputs("\nThe trace passed once, and failed after a second mm_init. ", story->out);
    fputs(stale ? "mm_init must reset every global; these were not as after the first:"
                : "mm_init must reset every global, and memory from mem_sbrk need not hold zeros.",
          story->out);
    for (uint32_t i = 0; i < job->global_count; i++)
        if (stale >> i & 1)
            fprintf(story->out, " %s%s",
                    global_at(&story->trial->subject->symbols, job->globals[i].address),
                    stale >> i >> 1 ? "," : ".");
}

static struct phrase running_call(const struct trial *trial) {
    const struct progress *progress = &trial->outcome.progress;
    if (progress->phase == PHASE_LOAD)
        return phrase("Its start-up code");
    if (progress->phase == PHASE_CHECKHEAP && trial->outcome.verdict.kind != FAIL_PAYLOAD)
        return phrase("mm_checkheap");
    return call_phrase(trial->subject, trial->plan->trace, progress->op);
}

static char *message_of(const struct trial *trial) {
    const struct outcome *outcome = &trial->outcome;
    struct phrase call = running_call(trial);
    struct phrase block = block_phrase(trial->subject, trial->plan->trace, outcome->verdict.block);
    struct phrase other = block_phrase(trial->subject, trial->plan->trace, outcome->verdict.other);
    char *message;
    size_t length;
    struct story story = {
        xmemstream(&message, &length), trial,     &outcome->verdict, &outcome->progress,
        outcome->figures.heap_bytes,   call.text, block.text,        other.text};
    TELLERS[outcome->verdict.kind](&story);
    if (outcome->progress.pass == PASS_SECOND)
        tell_second_pass(&story);
    else if (outcome->progress.pass == PASS_TIMED)
        fputs("\nThe trace passed its checks, and failed while it was replayed again and again for "
              "timing. Does mm_init reset every global?",
              story.out);
    fclose(story.out);
    return message;
}

struct failure *failure_saying(enum failure_kind kind, char *message) {
    struct failure *failure = xcalloc(1, sizeof *failure);
    *failure = (struct failure){.kind = kind, .op = NO_OP, .message = message};
    return failure;
}

struct failure *failure_of(const struct trial *trial, const struct settings *settings) {
    const struct outcome *outcome = &trial->outcome;
    struct failure *failure = failure_saying(outcome->verdict.kind, message_of(trial));
    failure->test = settings->only;
    failure->settings = *settings;
    failure->outcome = *outcome;
    failure->trace = trial->plan->trace->op_count > 0 ? trial->plan->trace : NULL;
    failure->op = outcome->progress.op;
    if (failure->kind == FAIL_RULE)
        failure->rule = rule_name((enum rule)outcome->verdict.detail);
    return failure;
}
