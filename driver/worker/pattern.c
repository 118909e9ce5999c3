#include "driver/worker/pattern.h"

#include <string.h>

#define STRIDE UINT64_C(0x9e3779b97f4a7c15)
#define TOP_BITS UINT64_C(0x8080808080808080)

/* Two words at a time: the compiler uses what vector instructions the machine has. */
typedef uint64_t pair __attribute__((vector_size(16)));

uint8_t pattern_byte(uint64_t seed, size_t position) {
    uint64_t word = (seed + position / 8 * STRIDE) | TOP_BITS;
    uint8_t bytes[sizeof word];
    memcpy(bytes, &word, sizeof word);
    return bytes[position % 8];
}

void pattern_fill(char *payload, uint64_t seed, size_t from, size_t to) {
    for (; from < to && from % 8 != 0; from++)
        payload[from] = (char)pattern_byte(seed, from);
    pair next = (pair){0, STRIDE} + (seed + from / 8 * STRIDE);
    for (; to - from >= sizeof next; from += sizeof next, next += 2 * STRIDE)
        memcpy(payload + from, (pair[]){next | TOP_BITS}, sizeof next);
    memcpy(payload + from, (pair[]){next | TOP_BITS}, to - from);
}

bool pattern_holds(const char *payload, uint64_t seed, size_t size) {
    pair next = (pair){0, STRIDE} + seed, wrong = {0, 0}, found;
    size_t done = 0;
    for (; size - done >= sizeof next; done += sizeof next, next += 2 * STRIDE) {
        memcpy(&found, payload + done, sizeof found);
        wrong |= found ^ (next | TOP_BITS);
    }
    return !(wrong[0] | wrong[1]) &&
           memcmp(payload + done, (pair[]){next | TOP_BITS}, size - done) == 0;
}
