#include "models/vm/config.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/number.h"

#define KIB UINT64_C(1024)
#define MIB (KIB * KIB)
#define GIB (KIB * MIB)

const char *const VM_POLICY_NAMES[VM_POLICIES] = {"lru", "clock", "fifo", "optimal"};

#define FIELD(option, key, value, help, min, max)                                                  \
    { option, #key, value, help, offsetof(struct vm_config, key), min, max }

const struct vm_parameter VM_PARAMETER[VM_PARAMETERS] = {
    FIELD("address-bits", address_bits, "N", "bits in a virtual address", 4, 64),
    FIELD("page", page, "SIZE", "bytes in a page", 4, GIB),
    FIELD("levels", levels, "N", "levels of the page table", 1, VM_MOST_LEVELS),
    FIELD("level-bits", level_bits, "N", "bits that index each level", 1, 40),
    FIELD("entry", entry, "SIZE", "bytes in a page-table entry", 1, 64),
    FIELD("frames", frames, "N", "frames of physical memory", 1, GIB),
    FIELD("tlb", tlb, "N", "entries in the TLB", 1, MIB),
    FIELD("tlb-ways", tlb_ways, "N", "entries in each of its sets", 1, 4096),
    FIELD("line", line, "SIZE", "bytes in a cache line", 4, 4096),
    FIELD("l1", l1, "SIZE", "bytes in the L1 cache", 4, GIB),
    FIELD("l1-ways", l1_ways, "N", "lines in each of its sets", 1, 4096),
    FIELD("l2", l2, "SIZE", "bytes in the L2 cache", 4, GIB),
    FIELD("l2-ways", l2_ways, "N", "lines in each of its sets", 1, 4096),
    FIELD("window", window, "N", "references that a working set looks back (10000)", 1, 64 * MIB),
};

/* clang-format off */
static const struct preset {
    const char *name;
    uint64_t memory;
    struct vm_config config;
} PRESETS[] = {
    {"x86-64", 4 * GIB, {.address_bits = 48, .page = 4 * KIB, .level_bits = 9, .entry = 8,
        .tlb = 64, .tlb_ways = 4, .line = 64, .l1 = 32 * KIB, .l1_ways = 8, .l2 = MIB, .l2_ways = 16}},
    {"x86-64-huge", 4 * GIB, {.address_bits = 48, .page = 2 * MIB, .level_bits = 9, .entry = 8,
        .tlb = 32, .tlb_ways = 4, .line = 64, .l1 = 32 * KIB, .l1_ways = 8, .l2 = MIB, .l2_ways = 16}},
    {"pentium", 64 * MIB, {.address_bits = 32, .page = 4 * KIB, .level_bits = 10, .entry = 4,
        .tlb = 64, .tlb_ways = 4, .line = 32, .l1 = 16 * KIB, .l1_ways = 4, .l2 = 512 * KIB, .l2_ways = 4}},
};
/* clang-format on */

/* Where a default does not fit beside what was asked for, it shrinks. */
static void fill(struct vm_config *config, const struct preset *preset) {
    struct vm_config asked = *config, usual = preset->config;
    usual.window = 10000;
    for (size_t i = 0; i < VM_PARAMETERS; i++)
        if (!*vm_field(config, i))
            *vm_field(config, i) = *vm_field(&usual, i);
    if (!asked.frames)
        config->frames = max_u64(1, preset->memory / config->page);
    if (!asked.line)
        config->line = min_u64(config->line, config->page);
    if (!asked.tlb_ways)
        config->tlb_ways = min_u64(config->tlb_ways, config->tlb);
    if (!asked.l1_ways)
        config->l1_ways = min_u64(config->l1_ways, max_u64(1, config->l1 / config->line));
    if (!asked.l2_ways)
        config->l2_ways = min_u64(config->l2_ways, max_u64(1, config->l2 / config->line));
    if (asked.levels && !asked.level_bits)
        config->level_bits = 0;
}

static bool shape_table(struct vm_config *config, struct error *error) {
    if (config->address_bits <= config->page_bits)
        return fail(error, "a page must be smaller than the address space");
    uint64_t bits = config->address_bits - config->page_bits;
    if (!config->level_bits)
        config->level_bits = (bits - 1) / config->levels + 1;
    uint64_t levels = (bits - 1) / config->level_bits + 1;
    if (levels > VM_MOST_LEVELS || config->level_bits > 40)
        return fail(error, "a page table has at most %d levels of at most 40 bits", VM_MOST_LEVELS);
    if (config->levels && config->levels != levels)
        return fail(error,
                    "a page number of %" PRIu64 " bits takes %" PRIu64 " levels of %" PRIu64
                    " bits, not %" PRIu64,
                    bits, levels, config->level_bits, config->levels);
    config->levels = levels;
    return true;
}

bool vm_check_cache(const char *name, uint64_t size, uint64_t ways, uint64_t unit,
                    struct error *error) {
    if (size / unit > 16 * MIB)
        return fail(error, "%s may have at most %s lines", name, count_text(16 * MIB).text);
    return (size % (ways * unit) == 0 && is_power_of_two(size / (ways * unit))) ||
           fail(error,
                "%s of %s does not make a power of two of %" PRIu64 "-way sets, each of %" PRIu64,
                name, count_text(size).text, ways, ways * unit);
}

bool vm_configure(struct vm_config *config, const char *preset, struct error *error) {
    const struct preset *found = PRESETS;
    while (strcasecmp(found->name, preset) != 0)
        if (++found == PRESETS + COUNT_OF(PRESETS))
            return fail(error, "there is no preset '%s'. Choose from: x86-64, x86-64-huge, pentium",
                        preset);
    fill(config, found);
    if (!is_power_of_two(config->page) || !is_power_of_two(config->line))
        return fail(error, "--page and --line take powers of two");
    if (config->line > config->page)
        return fail(error, "a cache line cannot be larger than a page");
    config->page_bits = (unsigned)__builtin_ctzll(config->page);
    config->line_bits = (unsigned)__builtin_ctzll(config->line);
    return shape_table(config, error) &&
           vm_check_cache("a TLB", config->tlb, config->tlb_ways, 1, error) &&
           vm_check_cache("an L1", config->l1, config->l1_ways, config->line, error) &&
           vm_check_cache("an L2", config->l2, config->l2_ways, config->line, error);
}

bool vm_add_region(struct vm_config *config, const char *text, struct error *error) {
    char first[32], last[32];
    int used = 0;
    struct vm_region region = {0};
    if (sscanf(text, "%31[^-]-%31[^:]:%n", first, last, &used) != 2 || !used ||
        !parse_count(first, &region.first) || !parse_count(last, &region.last) ||
        region.first > region.last || text[used + (int)strspn(text + used, "rwx-")])
        return fail(error, "--protect %s: expected FIRST-LAST:rwx, as in 0x1000-0x1fff:r-x", text);
    for (unsigned access = VM_READ; access <= VM_FETCH; access++)
        region.permissions |= strchr(text + used, "rwx"[access]) ? 1U << access : 0;
    PUSH(config->regions, config->region_count, region);
    return true;
}

unsigned vm_permissions(const struct vm_config *config, uint64_t page_number) {
    for (size_t i = config->region_count; i-- > 0;)
        if (config->regions[i].first >> config->page_bits <= page_number &&
            page_number <= config->regions[i].last >> config->page_bits)
            return config->regions[i].permissions;
    return 1 << VM_READ | 1 << VM_WRITE | 1 << VM_FETCH;
}

unsigned vm_bits_below(const struct vm_config *config, unsigned level) {
    return (unsigned)((config->levels - 1 - level) * config->level_bits);
}

unsigned vm_index_bits(const struct vm_config *config, unsigned level) {
    if (level > 0)
        return (unsigned)config->level_bits;
    return (unsigned)config->address_bits - config->page_bits - vm_bits_below(config, 0);
}
