/* A zone is a store, the slabs cut from it, and one lock. A thread takes from one zone, which it
 * has to itself until there are more threads than zones. A block goes back to the zone that it came
 * from, whoever frees it, so no memory is ever stranded with a thread that has ended. */
#ifndef PRELOAD_MALLOC_ZONES_H
#define PRELOAD_MALLOC_ZONES_H

#include "allocators/tuned/cache.h"
#include "preload/malloc/system.h"

struct zone;

/* Counts a thread into the zone that has fewest, and out of it. */
struct zone *zone_join(void);
void zone_leave(struct zone *zone);

/* Counts from 0, and is NULL after the last. */
struct zone *zone_numbered(size_t index);

/* About `bytes` of slots, and a slab's worth more at most; none if there is no memory. */
struct chain zone_take_slots(struct zone *zone, size_t class, size_t bytes);

/* A sealed, tagged block, or NULL. */
void *zone_take_block(struct zone *zone, size_t capacity, size_t alignment);

/* Resizes a tagged block where it is, if there is room. */
bool zone_resize_block(void *payload, size_t capacity);

/* Takes back a stack of one class, from any zones. Class 0 is for tagged blocks of any size. */
void zones_give(struct cached *stack, size_t class);
void zones_give_one(void *payload, size_t class);

/* Merging tagged blocks that another core has written is slow. So a thread may post a stack of
 * them, as it is, to the zone of the first. That fails if the zone is its own, or has too many
 * waiting. */
bool zone_post(struct zone *sender, size_t class, struct chain chain);
struct chain zone_collect(struct zone *zone, size_t class);

/* Whether a slot is the last that its slab got back. */
bool zone_just_got_slot(const void *slot);

/* Gives free memory to the system: from all zones, or from those that have much. */
void zones_trim(bool all);

/* For fork. In the child, only the thread of zone `survivor` is left. */
void zones_lock(void);
void zones_unlock(void);
void zones_forget_threads(struct zone *survivor);

#endif
