#include "driver/worker/bitset.h"

#include "base/number.h"
#include "driver/worker/worker.h"

enum { CHUNK_BITS = 1 << 26, CHUNKS = 1 << 15 }; /* room for members scattered over 2^41 */

struct bitset_chunk {
    uint64_t number;
    uint64_t *words; /* NULL in an unused entry */
};

enum action { COUNT_MEMBERS, ADD, REMOVE };

static uint64_t *chunk_words(struct bitset *set, uint64_t number) {
    if (!set->chunks)
        set->chunks = worker_table(CHUNKS, sizeof *set->chunks);
    for (uint64_t i = number; i < number + CHUNKS; i++) {
        struct bitset_chunk *chunk = &set->chunks[i % CHUNKS];
        if (!chunk->words)
            *chunk = (struct bitset_chunk){number, worker_table(CHUNK_BITS / 8, 1)};
        if (chunk->number == number)
            return chunk->words;
    }
    worker_fail_saying(FAIL_LOAD, "the blocks span more than the checker's limit of 2 TiB");
}

/* Acts on bits `from` to `to` - 1 of one chunk, and returns how many were set before. */
static inline uint64_t act_within(uint64_t *words, uint64_t from, uint64_t to, enum action action) {
    uint64_t members = 0, last = (to - 1) / 64;
    uint64_t mask = UINT64_MAX << from % 64;
    for (uint64_t i = from / 64; i <= last; i++, mask = UINT64_MAX) {
        if (i == last)
            mask &= UINT64_MAX >> (63 - (to - 1) % 64);
        if (action != REMOVE && (words[i] & mask))
            members += (uint64_t)__builtin_popcountll(words[i] & mask);
        if (action != COUNT_MEMBERS)
            words[i] = action == ADD ? words[i] | mask : words[i] & ~mask;
    }
    return members;
}

static inline uint64_t act(struct bitset *set, uint64_t first, uint64_t count, enum action action) {
    uint64_t members = 0;
    while (count > 0) {
        uint64_t from = first % CHUNK_BITS, part = min_u64(count, CHUNK_BITS - from);
        members += act_within(chunk_words(set, first / CHUNK_BITS), from, from + part, action);
        first += part;
        count -= part;
    }
    return members;
}

bool bitset_any(struct bitset *set, uint64_t first, uint64_t count) {
    return act(set, first, count, COUNT_MEMBERS) > 0;
}

uint64_t bitset_add(struct bitset *set, uint64_t first, uint64_t count) {
    return count - act(set, first, count, ADD);
}

void bitset_remove(struct bitset *set, uint64_t first, uint64_t count) {
    act(set, first, count, REMOVE);
}
