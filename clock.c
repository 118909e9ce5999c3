#include "clock.h"

#include <time.h>

uint64_t clock_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

double clock_now(void) {
    return (double)clock_nanoseconds() * 1e-9;
}

/* A batch sees past the clock's resolution, and the quickest batch past interruptions. */
double clock_overhead(void) {
    enum { BATCHES = 16, READS = 64 };
    static uint64_t quickest = UINT64_MAX;
    for (int batch = quickest == UINT64_MAX ? 0 : BATCHES; batch < BATCHES; batch++) {
        uint64_t start = clock_nanoseconds(), end = start;
        for (int i = 0; i < READS; i++)
            end = clock_nanoseconds();
        if (end - start < quickest)
            quickest = end - start;
    }
    return (double)quickest / READS;
}
