/* A heap for a library, whose blocks lie terabytes apart: the pages that its payloads covered, in
 * order of address. Each joins the heap when it is first covered, as it does for utilization. */
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "report/html/recording.h"

enum { PAGE = 4096 };

struct pages {
    uint64_t first, end; /* in that order, for compare_u64 */
    uint32_t op;
};

static struct pages pages_of(const struct recording *recording, uint32_t op) {
    uint64_t start = (uint64_t)recording->offsets[op];
    uint64_t size = max_u64(bytes_asked(&recording->trace->ops[op]), 1);
    return (struct pages){start / PAGE, (start + size - 1) / PAGE + 1, op};
}

/* Returns the number of pages that are left. */
static uint64_t drop_unused_pages(struct recording *recording) {
    struct pages *used = xcalloc(recording->done, sizeof *used);
    size_t count = 0;
    for (uint32_t op = 0; op < recording->done; op++)
        if (recording->offsets[op] != NO_OFFSET)
            used[count++] = pages_of(recording, op);
    qsort(used, count, sizeof *used, compare_u64);
    uint64_t end = 0, dropped = 0;
    for (const struct pages *pages = used; pages < used + count; pages++) {
        dropped += pages->first > end ? pages->first - end : 0;
        end = max_u64(end, pages->end);
        recording->offsets[pages->op] -= (int64_t)(dropped * PAGE);
    }
    free(used);
    return end - dropped;
}

static void cover(struct recording *recording, char *covered, struct pages pages) {
    char *next = covered + pages.first, *end = covered + pages.end, *fresh;
    while ((fresh = memchr(next, 0, (size_t)(end - next)))) {
        for (next = fresh; next < end && !*next; next++)
            *next = 1;
        PUSH(recording->growths, recording->growth_count,
             (struct span){(uint64_t)(fresh - covered) * PAGE, (uint64_t)(next - fresh) * PAGE,
                           pages.op + 1, NEVER});
    }
}

/* No machine has the memory for more, so a block that large was never there. */
static void forget_impossible_blocks(struct recording *recording) {
    for (uint32_t op = 0; op < recording->done; op++)
        if (bytes_asked(&recording->trace->ops[op]) >> 40)
            recording->offsets[op] = NO_OFFSET;
}

void recording_close_up_pages(struct recording *recording) {
    forget_impossible_blocks(recording);
    uint64_t page_count = drop_unused_pages(recording);
    char *covered = xcalloc((size_t)page_count, 1);
    for (uint32_t op = 0; op < recording->done; op++)
        if (recording->offsets[op] != NO_OFFSET)
            cover(recording, covered, pages_of(recording, op));
    recording->heap = page_count * PAGE;
    free(covered);
}
