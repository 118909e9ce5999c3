#include "base/number.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char UNITS[] = "KMGTPE";

bool parse_count(const char *text, uint64_t *value) {
    char *end;
    errno = 0;
    *value = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    return isdigit((unsigned char)*text) && !*end && errno == 0;
}

bool parse_real(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end && !text[strspn(text, "0123456789.eE+-")] && *text != '-' &&
           isfinite(*value);
}

/* What "", "B", "k", "MB" or "GiB" multiplies by, or 0 for anything else. */
static double unit_of(const char *suffix) {
    const char *letter = *suffix ? strchr(UNITS, toupper((unsigned char)*suffix)) : NULL;
    const char *rest = letter ? suffix + 1 : suffix;
    if (*rest && strcasecmp(rest, "B") != 0 && !(letter && strcasecmp(rest, "iB") == 0))
        return 0;
    return letter ? ldexp(1, 10 * (int)(letter - UNITS + 1)) : 1;
}

bool parse_size(const char *text, uint64_t *value) {
    if (parse_count(text, value))
        return true;
    char digits[32];
    size_t length = strspn(text, "0123456789.");
    if (length >= sizeof digits)
        return false;
    snprintf(digits, sizeof digits, "%.*s", (int)length, text);
    double number, unit = unit_of(text + length + strspn(text + length, " "));
    if (!parse_real(digits, &number) || unit == 0 || number * unit >= ldexp(1, 64))
        return false;
    *value = (uint64_t)(number * unit);
    return unit > 1 || (double)*value == number;
}

struct number_text count_text(uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    struct number_text out = {{0}};
    char *next = out.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *next++ = ',';
        *next++ = digits[i];
    }
    return out;
}

struct number_text bytes_text(uint64_t bytes) {
    struct number_text out;
    double value = (double)bytes;
    int unit = -1;
    for (; value >= 1024; unit++)
        value /= 1024;
    if (unit < 0)
        snprintf(out.text, sizeof out.text, "%" PRIu64 " B", bytes);
    else
        snprintf(out.text, sizeof out.text, "%.*f %ciB", value != floor(value), value, UNITS[unit]);
    return out;
}

int compare_u64(const void *a, const void *b) {
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

int compare_doubles(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}
