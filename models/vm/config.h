/* The parameters of a modelled machine. */
#ifndef MODELS_VM_CONFIG_H
#define MODELS_VM_CONFIG_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum vm_access { VM_READ, VM_WRITE, VM_FETCH }; /* a set of them is a mask of 1 << access */
enum vm_policy { VM_LRU, VM_CLOCK, VM_FIFO, VM_OPTIMAL, VM_POLICIES };
enum { VM_MOST_LEVELS = 8 };

extern const char *const VM_POLICY_NAMES[VM_POLICIES];

/* It covers every page that holds one of its addresses. */
struct vm_region {
    uint64_t first, last;
    unsigned permissions;
};

struct vm_config {
    uint64_t address_bits, page, levels, level_bits, entry, frames;
    uint64_t tlb, tlb_ways, line, l1, l1_ways, l2, l2_ways;
    uint64_t window;
    enum vm_policy policy;
    struct vm_region *regions; /* the last that covers a page decides; with none, all is allowed */
    size_t region_count;
    unsigned page_bits, line_bits; /* set by vm_configure */
};

/* The numeric fields, for options and for JSON. */
struct vm_parameter {
    const char *option, *key, *value, *help;
    size_t offset;
    uint64_t min, max;
};

enum { VM_PARAMETERS = 14 };
extern const struct vm_parameter VM_PARAMETER[VM_PARAMETERS];

static inline uint64_t *vm_field(struct vm_config *config, size_t parameter) {
    return (void *)((char *)config + VM_PARAMETER[parameter].offset);
}

/* Fills each field that is 0 from the preset, and checks that such a machine can be built. */
bool vm_configure(struct vm_config *config, const char *preset, struct error *error);

bool vm_check_cache(const char *name, uint64_t size, uint64_t ways, uint64_t unit,
                    struct error *error);

/* Adds "FIRST-LAST:rwx". The caller frees `regions`. */
bool vm_add_region(struct vm_config *config, const char *text, struct error *error);

unsigned vm_permissions(const struct vm_config *config, uint64_t page_number);

/* Level 0 is the root, whose index has the bits that the other levels leave. */
unsigned vm_bits_below(const struct vm_config *config, unsigned level); /* in a page number */
unsigned vm_index_bits(const struct vm_config *config, unsigned level);

#endif
