/* One translation, step by step. */
#ifndef MODELS_VM_EXPLAIN_H
#define MODELS_VM_EXPLAIN_H

#include "base/json_write.h"
#include "models/vm/vm.h"

struct vm_walk {
    uint64_t address; /* these two are the question */
    enum vm_access access;

    bool tlb_hit, refused, faulted, evicted, wrote_page, l1_hit, l2_hit;
    uint64_t tables[VM_MOST_LEVELS]; /* the number of the table read at each level */
    unsigned levels_in_use;          /* those whose entry was there before */
    struct page before, after;
    uint64_t evicted_page, physical;
};

/* Makes the access on the machine, and notes what happens. */
void vm_explain(struct vm *vm, struct vm_walk *walk);

void vm_walk_print(const struct vm_walk *walk, const struct vm_config *config, FILE *out);
void vm_walk_json(const struct vm_walk *walk, const struct vm_config *config,
                  struct json_writer *json);

#endif
