/* The machine. A reference goes: TLB -> page table -> frame -> L1 -> L2. Instructions have a TLB
 * and an L1 of their own. docs/vm.md says what is modelled and what is not. */
#ifndef MODELS_VM_VM_H
#define MODELS_VM_VM_H

#include "models/vm/cache.h"
#include "models/vm/frames.h"

/* An access to one cache line: an address whose two low bits hold an enum vm_access. */
typedef uint64_t vm_reference;

static inline vm_reference vm_refer(uint64_t address, enum vm_access access) {
    return (address & ~(uint64_t)3) | access;
}

enum vm_count {
    VM_REFERENCES,
    VM_OWN_REFERENCES, /* the allocator's share, which only a stream knows */
    VM_FETCHES,
    VM_TLB_MISSES,
    VM_FETCH_TLB_MISSES,
    VM_L1_MISSES,
    VM_FETCH_L1_MISSES,
    VM_L2_MISSES,
    VM_L1_WRITE_BACKS,
    VM_L2_WRITE_BACKS,
    VM_PAGE_FAULTS,
    VM_PAGE_WRITE_BACKS,
    VM_PROTECTION_FAULTS,
    VM_PAGES,
    VM_MEAN_WORKING_SET,
    VM_PEAK_WORKING_SET,
    VM_TABLE_BYTES,
    VM_COUNTS
};

struct vm_counts {
    uint64_t of[VM_COUNTS];
};

struct vm {
    struct vm_config config;
    struct cache tlb[2], l1[2], l2; /* for data, and for instructions */
    struct page_table table;
    struct vm_frames frames;
    uint64_t *cached; /* for each frame, a bit for each line that may be in a cache */
    size_t cached_words;
    uint32_t *window; /* a ring of the pages last referred to, each plus 1 */
    uint64_t window_next, working_set, working_set_sum;
    uint64_t last_evicted; /* a page number */
    struct vm_counts counts;
};

/* The config has been through vm_configure. */
struct vm *vm_create(const struct vm_config *config);
void vm_destroy(struct vm *vm);

/* Optimal replacement needs vm_future's answer for the whole run. Otherwise it may be NULL. */
void vm_run(struct vm *vm, const vm_reference *references, const uint32_t *future, size_t count);

/* For each reference, the index of the next to the same page. The caller frees it. */
uint32_t *vm_future(const struct vm_config *config, const vm_reference *references, size_t count);

struct vm_counts vm_counts(const struct vm *vm);

#endif
