/* Shows on stderr what an allocator prints, each line under its name. Past a limit, only the last
 * of it is kept, to be shown if the allocator then fails. */
#ifndef DRIVER_RELAY_H
#define DRIVER_RELAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RELAY_LIMIT = 1 << 20, RELAY_KEPT = 4096 };

struct relay {
    const char *name;
    uint64_t *shown; /* the allocator's count towards the limit */
    bool held;       /* as if the limit had been reached */
    char kept[RELAY_KEPT + 1];
    size_t length;
    uint64_t dropped;
};

void relay_add(struct relay *relay, const char *bytes, size_t length);
void relay_finish(struct relay *relay, bool failed);

#endif
