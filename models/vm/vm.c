#include "models/vm/vm.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"

struct vm *vm_create(const struct vm_config *config) {
    struct vm *vm = xcalloc(1, sizeof *vm);
    vm->config = *config;
    for (int side = 0; side < 2; side++) {
        vm->tlb[side] = cache_make(config->tlb, config->tlb_ways);
        vm->l1[side] = cache_make(config->l1 / config->line, config->l1_ways);
    }
    vm->l2 = cache_make(config->l2 / config->line, config->l2_ways);
    page_table_start(&vm->table, config);
    vm->frames.policy = config->policy;
    vm->cached_words = (size_t)(config->page / config->line + 63) / 64;
    vm->window = xcalloc((size_t)config->window, sizeof *vm->window);
    return vm;
}

void vm_destroy(struct vm *vm) {
    for (int side = 0; side < 2; side++) {
        free(vm->tlb[side].sets);
        free(vm->l1[side].sets);
    }
    free(vm->l2.sets);
    page_table_free(&vm->table);
    vm_frames_free(&vm->frames);
    free(vm->cached);
    free(vm->window);
    free(vm);
}

/* ---- Caches ---- */

static uint64_t first_line(const struct vm *vm, uint32_t frame) {
    return (uint64_t)frame << (vm->config.page_bits - vm->config.line_bits);
}

/* A dirty line that leaves L1 goes to L2 if that still has it, and otherwise on to memory. */
static void write_back_from_l1(struct vm *vm, uint64_t line) {
    struct way *below = cache_find(&vm->l2, line);
    vm->counts.of[VM_L1_WRITE_BACKS]++;
    if (below)
        below->value = true;
    else
        vm->counts.of[VM_L2_WRITE_BACKS]++;
}

static void use_line(struct vm *vm, uint32_t frame, uint64_t address, enum vm_access access) {
    uint64_t within = (address & (vm->config.page - 1)) >> vm->config.line_bits;
    uint64_t line = first_line(vm, frame) + within;
    struct cache *l1 = &vm->l1[access == VM_FETCH];
    struct way evicted;
    if (!cache_use(l1, line, &evicted)) {
        vm->counts.of[access == VM_FETCH ? VM_FETCH_L1_MISSES : VM_L1_MISSES]++;
        vm->cached[frame * vm->cached_words + within / 64] |= UINT64_C(1) << within % 64;
        if (evicted.value)
            write_back_from_l1(vm, evicted.tag - 1);
        if (!cache_use(&vm->l2, line, &evicted)) {
            vm->counts.of[VM_L2_MISSES]++;
            vm->counts.of[VM_L2_WRITE_BACKS] += evicted.value;
        }
    }
    cache_set(l1, line)->value |= access == VM_WRITE;
}

static void flush_frame(struct vm *vm, uint32_t frame) {
    uint64_t *words = vm->cached + frame * vm->cached_words;
    for (size_t i = 0; i < vm->cached_words; i++) {
        for (; words[i]; words[i] &= words[i] - 1) {
            uint64_t line = first_line(vm, frame) + 64 * i + (uint64_t)__builtin_ctzll(words[i]);
            uint32_t dirty = cache_remove(&vm->l1[0], line);
            cache_remove(&vm->l1[1], line);
            vm->counts.of[VM_L1_WRITE_BACKS] += dirty;
            vm->counts.of[VM_L2_WRITE_BACKS] += dirty | cache_remove(&vm->l2, line);
        }
    }
}

/* ---- Paging ---- */

static uint32_t evict(struct vm *vm) {
    uint32_t frame = vm_frames_choose_victim(&vm->frames, vm->table.pages);
    struct page *page = &vm->table.pages[vm->frames.items[frame].page];
    flush_frame(vm, frame);
    cache_remove(&vm->tlb[0], page->number);
    cache_remove(&vm->tlb[1], page->number);
    vm->counts.of[VM_PAGE_WRITE_BACKS] += page->dirty;
    vm->last_evicted = page->number;
    page->valid = page->accessed = page->dirty = false;
    return frame;
}

static uint32_t fresh_frame(struct vm *vm) {
    size_t bytes = vm->cached_words * sizeof *vm->cached;
    vm->cached = xgrow(vm->cached, vm->frames.count, bytes);
    memset(vm->cached + vm->frames.count * vm->cached_words, 0, bytes);
    return vm_frames_add(&vm->frames);
}

static void page_in(struct vm *vm, uint32_t index) {
    struct page *page = &vm->table.pages[index];
    page->frame = vm->frames.count < vm->config.frames ? fresh_frame(vm) : evict(vm);
    vm->frames.items[page->frame].page = index;
    vm->counts.of[VM_PAGE_FAULTS]++;
    vm->counts.of[VM_PAGES] += !page->touched;
    page->valid = page->touched = true;
}

static bool allows(unsigned permissions, enum vm_access access) {
    return permissions >> access & 1;
}

/* Returns the page's index. A page that may not be accessed so is neither loaded nor cached. */
static uint32_t translate(struct vm *vm, uint64_t number, enum vm_access access) {
    struct cache *tlb = &vm->tlb[access == VM_FETCH];
    struct way evicted;
    if (cache_find(tlb, number)) {
        cache_use(tlb, number, &evicted);
        return cache_set(tlb, number)->value;
    }
    vm->counts.of[access == VM_FETCH ? VM_FETCH_TLB_MISSES : VM_TLB_MISSES]++;
    uint32_t index = page_table_walk(&vm->table, &vm->config, number);
    if (!allows(vm->table.pages[index].permissions, access))
        return index;
    if (!vm->table.pages[index].valid)
        page_in(vm, index);
    cache_use(tlb, number, &evicted);
    return cache_set(tlb, number)->value = index;
}

static void slide_window(struct vm *vm, uint32_t index) {
    uint32_t leaving = vm->window[vm->window_next];
    vm->window[vm->window_next] = index + 1;
    vm->window_next = vm->window_next + 1 == vm->config.window ? 0 : vm->window_next + 1;
    vm->working_set += vm->table.pages[index].recent++ == 0;
    vm->working_set -= leaving && --vm->table.pages[leaving - 1].recent == 0;
    vm->working_set_sum += vm->working_set;
    uint64_t *peak = &vm->counts.of[VM_PEAK_WORKING_SET];
    *peak = max_u64(*peak, vm->working_set);
}

static void step(struct vm *vm, vm_reference reference, uint32_t next_use) {
    enum vm_access access = reference & 3;
    uint32_t index = translate(vm, reference >> vm->config.page_bits, access);
    struct page *page = &vm->table.pages[index];
    vm->counts.of[VM_FETCHES] += access == VM_FETCH;
    if (!allows(page->permissions, access)) {
        vm->counts.of[VM_PROTECTION_FAULTS]++;
        return;
    }
    page->accessed = true;
    page->dirty |= access == VM_WRITE;
    vm_frames_use(&vm->frames, page->frame, next_use);
    slide_window(vm, index);
    use_line(vm, page->frame, reference, access);
}

void vm_run(struct vm *vm, const vm_reference *references, const uint32_t *future, size_t count) {
    for (size_t i = 0; i < count; i++)
        step(vm, references[i], future ? future[i] : VM_NEVER);
    vm->counts.of[VM_REFERENCES] += count;
}

uint32_t *vm_future(const struct vm_config *config, const vm_reference *references, size_t count) {
    uint32_t *future = xcalloc(count, sizeof *future);
    struct map next = {0};
    for (size_t i = count; i-- > 0;) {
        uint64_t number = references[i] >> config->page_bits;
        if (!allows(vm_permissions(config, number), references[i] & 3))
            continue;
        uint64_t *use = map_at(&next, number);
        future[i] = *use ? (uint32_t)*use : VM_NEVER;
        *use = i;
    }
    map_free(&next);
    return future;
}

struct vm_counts vm_counts(const struct vm *vm) {
    struct vm_counts counts = vm->counts;
    uint64_t served = counts.of[VM_REFERENCES] - counts.of[VM_PROTECTION_FAULTS];
    counts.of[VM_MEAN_WORKING_SET] = served ? (vm->working_set_sum + served / 2) / served : 0;
    counts.of[VM_TABLE_BYTES] = vm->table.bytes;
    return counts;
}
