#include "preload/malloc/map.h"

struct leaf *_Atomic map_leaves[1 << (ADDRESS_BITS - LEAF_BITS)];
pthread_mutex_t map_mutex = PTHREAD_MUTEX_INITIALIZER;

static struct leaf *spare_leaf;

bool map_prepare(void) {
    if (!spare_leaf)
        spare_leaf = (struct leaf *)system_map(round_up(sizeof *spare_leaf, system_page_size()));
    return spare_leaf != NULL;
}

/* Linux maps nothing above ADDRESS_BITS unless it is asked to. */
bool map_cover(const void *place) {
    if (leaf_at(place))
        return true;
    if (!map_prepare())
        return false;
    map_leaves[(uint64_t)(uintptr_t)place >> LEAF_BITS] = spare_leaf;
    spare_leaf = NULL;
    return true;
}
