#include "tests/mutate.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/rng.h"
#include "tests/check.h"

enum { MOST_EDITS = 4, LONGEST_INSERT = 64 };

struct input {
    char *bytes;
    size_t length;
};

static void insert(struct input *input, size_t at, const char *bytes, size_t length) {
    char copy[LONGEST_INSERT];
    memcpy(copy, bytes, length);
    memmove(input->bytes + at + length, input->bytes + at, input->length - at);
    memcpy(input->bytes + at, copy, length);
    input->length += length;
}

static void edit(struct input *input, struct rng *rng) {
    static const char *const TOKENS[] = {"0",
                                         "-1",
                                         "4294967296",
                                         "18446744073709551615",
                                         "99999999999999999999999",
                                         "1e999",
                                         "\n",
                                         "\r\n",
                                         " ",
                                         "\"",
                                         "\\",
                                         "%s%n",
                                         "0x",
                                         "#",
                                         "\xff\xff\xff\xff",
                                         "\xff\xff\xff\x7f"};
    size_t at = (size_t)rng_below(rng, input->length + 1), rest = input->length - at;
    size_t span = (size_t)rng_below(rng, min_u64(rest, LONGEST_INSERT) + 1);
    const char *token = TOKENS[rng_below(rng, COUNT_OF(TOKENS))];
    uint64_t choice = rng_below(rng, 16);
    if (choice < 4) {
        input->bytes[at] = (char)rng_next(rng);
    } else if (choice < 7) {
        input->bytes[at] = (char)(input->bytes[at] ^ 1 << rng_below(rng, 8));
    } else if (choice < 9) {
        memcpy(input->bytes + at, token, (size_t)min_u64(strlen(token), rest));
    } else if (choice < 11) {
        insert(input, at, token, strlen(token));
    } else if (choice < 13) {
        insert(input, (size_t)rng_below(rng, input->length + 1), input->bytes + at, span);
    } else if (choice < 15) {
        memmove(input->bytes + at, input->bytes + at + span, rest - span);
        input->length -= span;
    } else {
        input->length = at;
    }
}

static bool try_exact_copy(struct input input, bool (*parse)(const char *, size_t)) {
    char *exact = memcpy(xcalloc(input.length + 1, 1), input.bytes, input.length);
    bool accepted = parse(exact, input.length);
    free(exact);
    return accepted;
}

static uint64_t setting(const char *name) {
    const char *text = getenv(name);
    uint64_t value;
    return text && parse_count(text, &value) ? value : 1;
}

void fuzz(const void *sample, size_t length, unsigned rounds,
          bool (*parse)(const char *bytes, size_t length)) {
    struct rng rng = {setting("FUZZ_SEED")};
    char *room = xcalloc(length + MOST_EDITS * LONGEST_INSERT + 1, 1);
    CHECK(try_exact_copy((struct input){memcpy(room, sample, length), length}, parse));
    uint64_t refused = 0;
    for (uint64_t round = rounds * setting("FUZZ_SCALE"); round > 0; round--) {
        struct input input = {memcpy(room, sample, length), length};
        for (uint64_t edits = rng_between(&rng, 1, MOST_EDITS); edits > 0; edits--)
            edit(&input, &rng);
        refused += !try_exact_copy(input, parse);
    }
    free(room);
    CHECK(refused > 0);
}
