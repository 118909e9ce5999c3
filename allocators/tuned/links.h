/* Doubly linked lists whose links are words: distances from a base address, where 0 ends a list.
 * The two words at the base belong to nobody. They take the writes to the node after a list's last,
 * which saves a branch. Include tags.h or marks.h first, for the size of a word. */
#ifndef ALLOCATORS_TUNED_LINKS_H
#define ALLOCATORS_TUNED_LINKS_H

#include "allocators/tuned/common.h"

struct links {
    word next, prev;
};

HOT void *linked(const char *base, word link) {
    return (void *)((uintptr_t)base + ((uintptr_t)link << WORD_SHIFT));
}

HOT word link_to(const char *base, const void *node) {
    return (word)(((uintptr_t)node - (uintptr_t)base) >> WORD_SHIFT);
}

HOT struct links *links_at(const char *base, word link) {
    return linked(base, link);
}

HOT void links_insert(const char *base, word *head, struct links *node) {
    word link = link_to(base, node), first = *head;
    *node = (struct links){.next = first};
    links_at(base, first)->prev = link;
    *head = link;
}

HOT void links_remove(const char *base, word *head, const struct links *node) {
    word next = node->next, prev = node->prev;
    *(prev ? &links_at(base, prev)->next : head) = next;
    links_at(base, next)->prev = prev;
}

#endif
