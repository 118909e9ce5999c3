#include "trace/addresses.h"

#include "base/number.h"

/* A size is kept only to guard the limit on live bytes. As a weight, rounded up to 2 GiB, it shares
 * a word with its block, which spares each free a cache miss. */
enum { WEIGHT_SHIFT = 31, BLOCK_BITS = 32 };

static uint64_t weight_of(uint64_t size) {
    return (size >> WEIGHT_SHIFT) + 1;
}

static bool has_room(struct addresses *addresses) {
    bool room = addresses->trace->op_count < addresses->op_limit;
    addresses->skipped.over_limit += !room;
    return room;
}

/* Forgets an address. Returns the block that was there, or NO_BLOCK. */
static uint32_t vacate(struct addresses *addresses, uint64_t address) {
    const uint64_t *entry = address ? map_find(&addresses->live, address) : NULL;
    if (!entry)
        return NO_BLOCK;
    uint32_t block = (uint32_t)*entry;
    addresses->live_weight -= *entry >> BLOCK_BITS;
    map_remove(&addresses->live, address);
    return block;
}

static void release(struct addresses *addresses, uint64_t address) {
    uint32_t block = vacate(addresses, address);
    if (block == NO_BLOCK)
        addresses->skipped.unknown_frees++;
    else
        trace_add_free(addresses->trace, block);
}

/* Puts `block`, or a new block for NO_BLOCK, at an address. */
static void place(struct addresses *addresses, uint32_t block, uint64_t size, uint64_t address) {
    struct trace *trace = addresses->trace;
    if (map_find(&addresses->live, address)) {
        addresses->skipped.missed_frees++;
        release(addresses, address);
    }
    if (!has_room(addresses))
        return;
    if (block == NO_BLOCK)
        block = trace_add_malloc(trace, size);
    else
        trace_add_realloc(trace, block, size);
    *map_at(&addresses->live, address) = weight_of(size) << BLOCK_BITS | block;
    addresses->live_weight += weight_of(size);
}

bool addresses_call(struct addresses *addresses, uint64_t old, uint64_t size, uint64_t result) {
    if (!result && size) {
        addresses->skipped.failed++;
        return true;
    }
    if (result && addresses->live_weight + weight_of(size) > TRACE_SIZE_LIMIT >> WEIGHT_SHIFT)
        return false;
    if ((!old && !result) || !has_room(addresses))
        return true;
    if (old && size == 0) { /* in a trace, a realloc to 0 never leaves a block behind */
        release(addresses, old);
        old = 0;
    }
    if (result && has_room(addresses)) {
        uint32_t block = vacate(addresses, old);
        addresses->skipped.unknown_reallocs += old && block == NO_BLOCK;
        place(addresses, block, size, result);
    }
    return true;
}

void addresses_finish(struct addresses *addresses) {
    map_free(&addresses->live);
}

static void say_count(const char *verb, uint64_t count, const char *noun, const char *rest) {
    if (count)
        say("%s %s %s%s %s", verb, count_text(count).text, noun, count == 1 ? "" : "s", rest);
}

void skipped_say(const struct skipped *skipped) {
    say_count("skipped", skipped->unknown_frees, "free", "of memory from before the log began");
    say_count("made a malloc of", skipped->unknown_reallocs, "realloc",
              "of memory from before the log began");
    say_count("added", skipped->missed_frees, "free", "that the log must have missed");
    say_count("skipped", skipped->failed, "call", "that failed");
    say_count("skipped", skipped->over_limit, "call", "past the limit on ops");
}
