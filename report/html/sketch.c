#include "report/html/sketch.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "driver/space.h"

enum { ACCOUNT_CHARACTERS = 24 };

struct grid {
    const struct sketch *sketch;
    uint32_t done;
    int64_t *changes; /* by row and column: the bytes that it has more than the column before */
};

/* The first column whose time is this one or later; past the last if there is none. */
static uint32_t column_from(const struct grid *grid, uint32_t time) {
    uint64_t columns = grid->sketch->columns;
    return time == 0 ? 0 : (uint32_t)min_u64((time * columns - 1) / grid->done, columns);
}

static int64_t *row_of(const struct grid *grid, uint64_t row) {
    return grid->changes + row * (grid->sketch->columns + 1);
}

static void add_span(struct grid *grid, const struct span *span) {
    uint64_t bytes = grid->sketch->row_bytes, end = span->offset + span->size;
    uint32_t first = column_from(grid, span->born), last = column_from(grid, span->died);
    for (uint64_t row = span->offset / bytes; row < grid->sketch->rows && row * bytes < end;
         row++) {
        uint64_t part = min_u64(end, (row + 1) * bytes) - max_u64(span->offset, row * bytes);
        row_of(grid, row)[first] += (int64_t)part;
        row_of(grid, row)[last] -= (int64_t)part;
    }
}

static struct grid grid_of(const struct sketch *sketch, uint32_t done, const struct span *spans,
                           size_t count) {
    size_t cells = (size_t)sketch->rows * (sketch->columns + 1);
    struct grid grid = {sketch, done, xcalloc(cells, sizeof(int64_t))};
    for (size_t i = 0; i < count; i++)
        add_span(&grid, &spans[i]);
    return grid;
}

/* A cell with anything in it is not shown as empty. */
static uint64_t steps_for(const struct sketch *sketch, int64_t live_bytes) {
    double share = fmin((double)live_bytes / (double)sketch->row_bytes, 1);
    return max_u64((uint64_t)lround(SKETCH_STEPS * share), live_bytes > 0);
}

static void pack_cells(struct sketch *sketch, const struct grid *live, const struct grid *heap) {
    for (uint32_t row = 0; row < sketch->rows; row++) {
        int64_t live_bytes = 0, heap_bytes = 0;
        for (uint32_t column = 0; column < sketch->columns; column++) {
            live_bytes += row_of(live, row)[column];
            heap_bytes += row_of(heap, row)[column];
            pack_number(&sketch->cells, heap_bytes ? 1 + steps_for(sketch, live_bytes) : 0);
        }
    }
}

static uint64_t growth_in(const struct grid *heap, uint32_t column) {
    int64_t bytes = 0;
    for (uint32_t row = 0; row < heap->sketch->rows; row++)
        bytes += row_of(heap, row)[column];
    return (uint64_t)bytes;
}

/* Holes are what the other parts leave, since a library's gaps may not be in its heap yet. */
static void pack_account(struct packed *packed, struct space space, uint64_t end, bool has_top) {
    if (has_top)
        space_add_gap(&space, end, space.heap, true);
    pack_number(packed, space.live);
    pack_number(packed, space.overhead);
    pack_number(packed, space.heap - min_u64(space.heap, space.live + space.overhead + space.top));
    pack_number(packed, space.top);
}

static void pack_accounts(struct sketch *sketch, const struct grid *heap, const struct span *spans,
                          size_t count, bool has_top) {
    struct space *spaces = xcalloc(sketch->columns, sizeof *spaces);
    uint64_t *ends = xcalloc(sketch->columns, sizeof *ends), heap_bytes = 0;
    for (const struct span *span = spans; span < spans + count; span++) {
        uint32_t last = column_from(heap, span->died);
        for (uint32_t column = column_from(heap, span->born); column < last; column++) {
            space_add_gap(&spaces[column], ends[column], span->offset, false);
            spaces[column].live += span->size;
            ends[column] = span->offset + span->size;
        }
    }
    for (uint32_t column = 0; column < sketch->columns; column++) {
        spaces[column].heap = heap_bytes += growth_in(heap, column);
        pack_account(&sketch->accounts, spaces[column], ends[column], has_top);
    }
    free(spaces);
    free(ends);
}

struct sketch sketch_make(const struct recording *recording, size_t room) {
    double side = sqrt((double)min_u64(max_u64(room, SMALLEST_SKETCH), LARGEST_SKETCH));
    struct sketch sketch = {.columns = (uint32_t)min_u64((uint64_t)side, recording->done),
                            .rows = (uint32_t)side - ACCOUNT_CHARACTERS};
    sketch.row_bytes = recording->heap / sketch.rows + 1;
    size_t count;
    struct span *spans = recording_spans(recording, &count);
    struct grid live = grid_of(&sketch, recording->done, spans, count);
    struct grid heap =
        grid_of(&sketch, recording->done, recording->growths, recording->growth_count);
    pack_cells(&sketch, &live, &heap);
    pack_accounts(&sketch, &heap, spans, count, !recording->of_pages);
    free(spans);
    free(live.changes);
    free(heap.changes);
    return sketch;
}

void sketch_free(struct sketch *sketch) {
    free(sketch->cells.text);
    free(sketch->accounts.text);
}
