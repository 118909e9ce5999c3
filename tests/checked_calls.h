/* Calls to the allocator `subject` that check their own results: alignment, bounds and contents. */
#ifndef TESTS_CHECKED_CALLS_H
#define TESTS_CHECKED_CALLS_H

#include "allocators/descriptor.h"
#include "base/number.h"
#include "base/rng.h"
#include "memlib.h"
#include "tests/check.h"

enum { ALIGNMENT = 16, JUNK = 0xa5 };

struct slot {
    unsigned char *payload; /* or NULL */
    size_t size;
    uint64_t pattern;
};

static const struct allocator *subject;
static struct rng rng;

#define EXPECT(condition) CHECKF(condition, "%s: %s", subject->name, #condition)

static inline void check_heap(void) {
    const char *fault = subject->check ? subject->check() : NULL;
    CHECKF(!fault, "%s: %s", subject->name, fault);
}

static inline unsigned char byte_at(const struct slot *slot, size_t i) {
    return (unsigned char)((slot->pattern >> i % 8 * 8) + i / 8);
}

static inline void check_bytes(const struct slot *slot, size_t count) {
    for (size_t i = 0; i < count; i++)
        EXPECT(slot->payload[i] == byte_at(slot, i));
}

/* Blocks that overlap come to light when the first one's pattern is next checked. */
static inline void fill(struct slot *slot, void *payload, size_t size) {
    uintptr_t offset = (uintptr_t)payload - (uintptr_t)mem_heap_lo();
    EXPECT(offset % ALIGNMENT == 0);
    EXPECT(offset < mem_heapsize() && size <= mem_heapsize() - offset);
    *slot = (struct slot){payload, size, rng_next(&rng)};
    for (size_t i = 0; i < size; i++)
        slot->payload[i] = byte_at(slot, i);
}

static inline void release(struct slot *slot) {
    check_bytes(slot, slot->size);
    subject->free(slot->payload);
    *slot = (struct slot){0};
}

static inline bool allocate(struct slot *slot, size_t size) {
    release(slot);
    void *payload = subject->malloc(size);
    if (payload)
        fill(slot, payload, size);
    return payload != NULL;
}

static inline bool allocate_zeroed(struct slot *slot, size_t count, size_t size) {
    release(slot);
    unsigned char *payload = subject->calloc(count, size);
    for (size_t i = 0; payload && i < count * size; i++)
        EXPECT(payload[i] == 0);
    if (payload)
        fill(slot, payload, count * size);
    return payload != NULL;
}

static inline bool resize(struct slot *slot, size_t size) {
    void *payload = subject->realloc(slot->payload, size);
    if (!payload) {
        check_bytes(slot, slot->size);
        return false;
    }
    slot->payload = payload;
    check_bytes(slot, (size_t)min_u64(slot->size, size));
    fill(slot, payload, size);
    return true;
}

#endif
