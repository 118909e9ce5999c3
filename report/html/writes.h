/* The allocator's own stores (tags and links), from a second replay on its instrumented build. */
#ifndef REPORT_HTML_WRITES_H
#define REPORT_HTML_WRITES_H

#include "report/html/pack.h"

/* Those of each time from `first` on. Time 0 is mm_init. A store is its size and a signed step
 * from the offset of the one before, and a 0 ends each time's. */
struct writes {
    uint32_t first;
    struct packed packed;
};

/* Keeps what fits in `room` characters: the stores at the trace's start, or else those at its end.
 * They stop where the replay parts from the recording, or when the settings' time runs out. */
struct writes writes_record(struct subject *subject, const struct recording *recording,
                            const struct settings *settings, size_t room, bool at_end);

#endif
