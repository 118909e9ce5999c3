/* One replay, kept as what a picture needs: where each payload lay, and how the heap grew.
 * Time is the number of ops done, so op i takes effect at time i + 1. */
#ifndef REPORT_HTML_RECORDING_H
#define REPORT_HTML_RECORDING_H

#include "driver/observe.h"

/* No offset or size in a recording is larger, so a page's numbers hold them exactly. */
#define RECORDING_LIMIT ((uint64_t)1 << 48)

/* Some bytes, from time `born` to just before time `died`. */
struct span {
    uint64_t offset, size; /* the offset first, for compare_u64 */
    uint32_t born, died;
};

#define NEVER UINT32_MAX

struct recording {
    const struct trace *trace;
    int64_t *offsets; /* by op: of the payload that it returned, or NO_OFFSET */
    uint32_t done;    /* the ops that returned */

    struct span *growths; /* they make up the heap, and never die */
    size_t growth_count;
    uint64_t heap;
    bool of_pages; /* it is a library's */
};

/* Replays the trace as far as it goes. A library has no heap, so it is given one made of the pages
 * that payloads covered, with the stretches between them left out. Free it even on failure. */
bool recording_make(struct subject *subject, const struct trace *trace,
                    const struct settings *settings, struct recording *recording,
                    struct error *error);
void recording_free(struct recording *recording);

/* Each stay of a payload in one place, by address; to be freed. */
struct span *recording_spans(const struct recording *recording, size_t *count);

/* For a calloc, the product of its arguments. */
uint64_t bytes_asked(const struct op *op);

/* pages.c: turns a library's addresses into offsets, and gives it growths. */
void recording_close_up_pages(struct recording *recording);

#endif
