#include "models/vm/explain.h"

#include <inttypes.h>

static const char *const ACCESS_NAMES[] = {"read", "write", "fetch"};

static bool rose(const struct vm *vm, const struct vm_counts *before, enum vm_count count) {
    return vm->counts.of[count] > before->of[count];
}

static void note_events(const struct vm *vm, const struct vm_counts *before, struct vm_walk *walk) {
    walk->tlb_hit = !rose(vm, before, VM_TLB_MISSES) && !rose(vm, before, VM_FETCH_TLB_MISSES);
    walk->refused = rose(vm, before, VM_PROTECTION_FAULTS);
    walk->faulted = rose(vm, before, VM_PAGE_FAULTS);
    walk->wrote_page = rose(vm, before, VM_PAGE_WRITE_BACKS);
    walk->l1_hit = !rose(vm, before, VM_L1_MISSES) && !rose(vm, before, VM_FETCH_L1_MISSES);
    walk->l2_hit = !rose(vm, before, VM_L2_MISSES);
    walk->evicted_page = vm->last_evicted;
}

void vm_explain(struct vm *vm, struct vm_walk *walk) {
    const struct vm_config *config = &vm->config;
    uint64_t number = walk->address >> config->page_bits;
    while (walk->levels_in_use < config->levels &&
           page_table_entry(&vm->table, config, walk->levels_in_use, number))
        walk->levels_in_use++;
    uint32_t index = page_table_walk(&vm->table, config, number);
    for (unsigned level = 1; level < config->levels; level++)
        walk->tables[level] = *page_table_entry(&vm->table, config, level - 1, number);
    walk->before = vm->table.pages[index];
    struct vm_counts before = vm->counts;
    bool full = vm->frames.count == config->frames;
    vm_run(vm, &(vm_reference){vm_refer(walk->address, walk->access)}, NULL, 1);
    note_events(vm, &before, walk);
    walk->evicted = walk->faulted && full;
    walk->after = vm->table.pages[index];
    walk->physical = walk->after.frame * config->page + walk->address % config->page;
}

static uint64_t index_at(const struct vm_walk *walk, const struct vm_config *config,
                         unsigned level) {
    return (walk->after.number >> vm_bits_below(config, level)) %
           (UINT64_C(1) << vm_index_bits(config, level));
}

static void print_entry(const struct page *page, FILE *out) {
    fprintf(out, "valid %d, ", page->valid);
    for (unsigned access = VM_READ; access <= VM_FETCH; access++)
        putc(page->permissions >> access & 1 ? "rwx"[access] : '-', out);
    fprintf(out, ", accessed %d, dirty %d", page->accessed, page->dirty);
    if (page->valid)
        fprintf(out, ", frame %" PRIu32, page->frame);
    putc('\n', out);
}

static void print_levels(const struct vm_walk *walk, const struct vm_config *config, FILE *out) {
    for (unsigned level = 0; level < config->levels; level++) {
        fprintf(out, "  level %u   table %" PRIu64 ", entry %" PRIu64 ": ", level + 1,
                walk->tables[level], index_at(walk, config, level));
        if (level + 1 == config->levels)
            print_entry(&walk->before, out);
        else
            fprintf(out, "%s table %" PRIu64 "\n",
                    level < walk->levels_in_use ? "points to" : "not valid; make",
                    walk->tables[level + 1]);
    }
}

static void print_fault(const struct vm_walk *walk, const struct vm_config *config, FILE *out) {
    fputs("  fault     ", out);
    if (walk->evicted)
        fprintf(out, "%s evicts page 0x%" PRIx64 ", which is %s; ", VM_POLICY_NAMES[config->policy],
                walk->evicted_page, walk->wrote_page ? "written back" : "clean");
    fprintf(out, "load the page into frame %" PRIu32 "\n", walk->after.frame);
}

static void print_lookup(const char *name, uint64_t key, uint64_t sets, bool hit, FILE *out) {
    fprintf(out, "  %-9s set %" PRIu64 ", tag 0x%" PRIx64 ": %s\n", name, key % sets, key / sets,
            hit ? "hit" : "miss");
}

static void print_caches(const struct vm_walk *walk, const struct vm_config *config, FILE *out) {
    uint64_t line = walk->physical / config->line;
    fprintf(out, "  physical  0x%" PRIx64 " = line 0x%" PRIx64 ", byte %" PRIu64 "\n",
            walk->physical, line, walk->physical % config->line);
    print_lookup("L1", line, config->l1 / config->line / config->l1_ways, walk->l1_hit, out);
    if (!walk->l1_hit)
        print_lookup("L2", line, config->l2 / config->line / config->l2_ways, walk->l2_hit, out);
}

void vm_walk_print(const struct vm_walk *walk, const struct vm_config *config, FILE *out) {
    fprintf(out, "\nA %s at 0x%" PRIx64 " = page 0x%" PRIx64 ", offset 0x%" PRIx64 "\n",
            ACCESS_NAMES[walk->access], walk->address, walk->after.number,
            walk->address % config->page);
    print_lookup("TLB", walk->after.number, config->tlb / config->tlb_ways, walk->tlb_hit, out);
    if (!walk->tlb_hit)
        print_levels(walk, config, out);
    if (walk->faulted)
        print_fault(walk, config, out);
    fputs("  entry     ", out);
    print_entry(&walk->after, out);
    if (walk->refused)
        fprintf(out, "  fault     protection: the page allows no %s\n", ACCESS_NAMES[walk->access]);
    else
        print_caches(walk, config, out);
}

/* As text, since many readers of JSON round numbers above 2^53. */
static void put_address(struct json_writer *json, const char *key, uint64_t address, bool known) {
    char text[20];
    snprintf(text, sizeof text, "0x%" PRIx64, address);
    json_put_string(json, key, known ? text : NULL);
}

void vm_walk_json(const struct vm_walk *walk, const struct vm_config *config,
                  struct json_writer *json) {
    json_begin_object(json, NULL);
    json_put_string(json, "access", ACCESS_NAMES[walk->access]);
    put_address(json, "address", walk->address, true);
    put_address(json, "page", walk->after.number, true);
    json_begin_array(json, "indexes");
    for (unsigned level = 0; level < config->levels; level++)
        json_put_count(json, NULL, index_at(walk, config, level));
    json_end_array(json);
    json_put_bool(json, "tlb_hit", walk->tlb_hit);
    json_put_bool(json, "protection_fault", walk->refused);
    json_put_bool(json, "page_fault", walk->faulted);
    put_address(json, "evicted_page", walk->evicted_page, walk->evicted);
    json_put_bool(json, "wrote_page", walk->wrote_page);
    put_address(json, "physical", walk->physical, !walk->refused);
    json_put_string(json, "served_by",
                    walk->refused  ? NULL
                    : walk->l1_hit ? "l1"
                    : walk->l2_hit ? "l2"
                                   : "memory");
    json_end_object(json);
}
