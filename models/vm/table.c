#include "models/vm/table.h"

#include <stdlib.h>

#include "base/memory.h"

static uint64_t add_table(struct page_table *table, const struct vm_config *config,
                          unsigned level) {
    table->bytes += config->entry << vm_index_bits(config, level);
    return table->tables++;
}

void page_table_start(struct page_table *table, const struct vm_config *config) {
    *table = (struct page_table){0};
    add_table(table, config, 0);
}

void page_table_free(struct page_table *table) {
    for (unsigned level = 0; level < VM_MOST_LEVELS; level++)
        map_free(&table->entries[level]);
    free(table->pages);
}

const uint64_t *page_table_entry(struct page_table *table, const struct vm_config *config,
                                 unsigned level, uint64_t page_number) {
    return map_find(&table->entries[level], page_number >> vm_bits_below(config, level));
}

uint32_t page_table_walk(struct page_table *table, const struct vm_config *config,
                         uint64_t page_number) {
    unsigned last = (unsigned)config->levels - 1;
    const uint64_t *known = map_find(&table->entries[last], page_number);
    if (known)
        return (uint32_t)*known;
    for (unsigned level = 0; level < last; level++) {
        uint64_t *next =
            map_at(&table->entries[level], page_number >> vm_bits_below(config, level));
        *next = *next ? *next : add_table(table, config, level + 1); /* table 0 is the root */
    }
    *map_at(&table->entries[last], page_number) = table->page_count;
    PUSH(table->pages, table->page_count,
         (struct page){.number = page_number,
                       .permissions = (uint8_t)vm_permissions(config, page_number)});
    return (uint32_t)table->page_count - 1;
}
