/* Doubly linked lists whose links lie in the heap. A list is a pointer to its first link, and NULL
 * marks both ends. */
#ifndef ALLOCATORS_PARTS_LIST_H
#define ALLOCATORS_PARTS_LIST_H

#include "allocators/parts/contract.h"

struct link {
    struct link *next;
    struct link *prev;
};

/* Puts `link` after `prev`, or at the front if that is NULL. */
static inline void list_insert(struct link **list, struct link *prev, struct link *link) {
    struct link **slot = prev ? &prev->next : list;
    struct link *next = *slot;
    *link = (struct link){.next = next, .prev = prev};
    if (next)
        next->prev = link;
    *slot = link;
}

static inline void list_push(struct link **list, struct link *link) {
    list_insert(list, NULL, link);
}

static inline void list_remove(struct link **list, struct link *link) {
    struct link *next = link->next, *prev = link->prev;
    *(prev ? &prev->next : list) = next;
    if (next)
        next->prev = prev;
}

/* ---- For heap checkers ---- */

/* A checker tallies the links that its walk of the heap says should be listed. check_list takes
 * off those that are, and nothing should remain. */
struct tally {
    size_t count;
    uintptr_t address_sum;
};

static inline void tally_add(struct tally *tally, const struct link *link) {
    tally->count++;
    tally->address_sum += (uintptr_t)link;
}

static inline bool tally_is_clear(struct tally tally) {
    return tally.count == 0 && tally.address_sum == 0;
}

static inline bool could_be_link(const struct link *link) {
    uintptr_t offset = (uintptr_t)link - (uintptr_t)mem_heap_lo();
    return offset % ALIGNMENT == 0 && offset <= mem_heapsize() - sizeof *link;
}

/* Checks the list numbered `index`. A cycle cannot hold up the walk, since the link at which it
 * closes would have to point back two ways. */
static inline const char *check_list(struct link *list, size_t index,
                                     bool (*belongs)(struct link *link, size_t index),
                                     struct tally *tally) {
    for (struct link *link = list, *prev = NULL; link; prev = link, link = link->next) {
        if (!could_be_link(link))
            return "a link is misaligned, or points outside the heap";
        if (link->prev != prev)
            return "a link does not point back to the one before it";
        if (!belongs(link, index))
            return "a block is on a list where it does not belong";
        tally->count--;
        tally->address_sum -= (uintptr_t)link;
    }
    return NULL;
}

#endif
