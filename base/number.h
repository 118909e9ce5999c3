/* Numbers as people type and read them. The parsers take a whole string, or return false. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

bool parse_count(const char *text, uint64_t *value); /* decimal, or hexadecimal after 0x */
bool parse_size(const char *text, uint64_t *value);  /* 4096, 64K, 1.5M, 2GiB, 1t: powers of 1024 */
bool parse_real(const char *text, double *value);    /* decimal, finite and not negative */

/* Short text returned by value, for printf("%s", bytes_text(n).text). */
struct number_text {
    char text[32];
};

struct number_text count_text(uint64_t count); /* 1,234,567 */
struct number_text bytes_text(uint64_t bytes); /* 512 B, 1.5 MiB */

static inline uint64_t min_u64(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/* The next multiple of `unit`, which need not be a power of two. */
static inline uint64_t round_up_u64(uint64_t value, uint64_t unit) {
    return value + (unit - value % unit) % unit;
}

static inline bool is_power_of_two(uint64_t value) {
    return value && (value & (value - 1)) == 0;
}

/* For qsort. */
int compare_u64(const void *a, const void *b);
int compare_doubles(const void *a, const void *b);

#endif
