/* A recording that is too long for the page, cut down to a grid: at each of some evenly spaced
 * times, how full each stretch of the heap was, and where the rest of the heap went. */
#ifndef REPORT_HTML_SKETCH_H
#define REPORT_HTML_SKETCH_H

#include "report/html/pack.h"

/* A cell is 0 outside the heap, and otherwise 1 + its live share in these steps. */
enum { SKETCH_STEPS = 30 };

enum { SMALLEST_SKETCH = 1200, LARGEST_SKETCH = 150000 }; /* characters */

struct sketch {
    uint32_t columns, rows; /* column c is of the time (c + 1) * done / columns, rounded down */
    uint64_t row_bytes;
    struct packed cells;    /* row by row */
    struct packed accounts; /* for each column: live, overhead, holes, top */
};

/* It takes about `room` characters at most. The recording has at least one op. */
struct sketch sketch_make(const struct recording *recording, size_t room);
void sketch_free(struct sketch *sketch);

#endif
