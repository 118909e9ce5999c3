/* The clock. It is monotonic: setting the date does not move it. */
#ifndef CLOCK_H
#define CLOCK_H

#include <stdint.h>

uint64_t clock_nanoseconds(void);
double clock_now(void); /* in seconds */

/* What reading the clock twice adds to an interval, in nanoseconds. */
double clock_overhead(void);

#endif
