/* Unit tests. Each runs in a process of its own, in an empty temporary folder, and ends at its
 * first failed check. home_path() leads to the project.
 *
 *   TEST(sums_are_right) {
 *       CHECK_EQ(1 + 1, 2);
 *   }
 */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/error.h"

enum { TEST_SKIPPED = 77 }; /* the exit status of a test that cannot run here */

void test_register(const char *file, const char *name, void (*body)(void));
_Noreturn void test_fail(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);
_Noreturn void test_skip(const char *reason);

#define TEST(name)                                                                                 \
    static void test_##name(void);                                                                 \
    __attribute__((constructor)) static void register_##name(void) {                               \
        test_register(__FILE__, #name, test_##name);                                               \
    }                                                                                              \
    static void test_##name(void)

/* Fails with a message in printf's style. */
#define CHECKF(condition, ...) ((condition) ? (void)0 : test_fail(__FILE__, __LINE__, __VA_ARGS__))

#define CHECK(condition) CHECKF(condition, "%s", #condition)

#define CHECK_EQ(actual, expected)                                                                 \
    do {                                                                                           \
        uintmax_t actual_ = (uintmax_t)(actual), expected_ = (uintmax_t)(expected);                \
        CHECKF(actual_ == expected_, "%s is %ju, not %ju", #actual, actual_, expected_);           \
    } while (0)

#define CHECK_NEAR(actual, expected, tolerance)                                                    \
    do {                                                                                           \
        double actual_ = (actual), expected_ = (expected);                                         \
        CHECKF(fabs(actual_ - expected_) <= (tolerance), "%s is %g, not %g", #actual, actual_,     \
               expected_);                                                                         \
    } while (0)

#define CHECK_TEXT(actual, expected) test_compare_text(__FILE__, __LINE__, actual, expected, true)
#define CHECK_CONTAINS(actual, part) test_compare_text(__FILE__, __LINE__, actual, part, false)

void test_compare_text(const char *file, int line, const char *actual, const char *expected,
                       bool whole);

#endif
