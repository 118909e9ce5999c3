/* A multi-level page table. Only the entries in use are stored, so a sparse address space costs
 * the model little; `bytes` is what the whole tables would take. */
#ifndef MODELS_VM_TABLE_H
#define MODELS_VM_TABLE_H

#include "base/map.h"
#include "models/vm/config.h"

/* An entry of the last level. */
struct page {
    uint64_t number;
    uint32_t frame;
    uint32_t recent; /* references to it within the working set's window */
    uint8_t permissions;
    bool valid, accessed, dirty;
    bool touched; /* it has been in memory */
};

struct page_table {
    /* A level's entries, by the bits of the page number down to that level. The value is the
     * number of the next level's table, or at the last level the index in `pages`. */
    struct map entries[VM_MOST_LEVELS];
    struct page *pages;
    size_t page_count;
    uint64_t tables, bytes;
};

void page_table_start(struct page_table *table, const struct vm_config *config);
void page_table_free(struct page_table *table);

/* The entry that a walk reads at this level, or NULL if it is not in use. */
const uint64_t *page_table_entry(struct page_table *table, const struct vm_config *config,
                                 unsigned level, uint64_t page_number);

/* Returns the page's index. Makes its entry, and any table above it, if they are missing. */
uint32_t page_table_walk(struct page_table *table, const struct vm_config *config,
                         uint64_t page_number);

#endif
