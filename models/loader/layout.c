/* Sorts the sections, and deals them out into segments that each start a page:
 *
 *   | code r-x | deferred code r-x | constants r-- | data, then zeros rw- |
 *
 * A module with an origin of its own gets such a run to itself, and the binder's comes last. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "models/loader/bind.h"

enum { NO_PRIORITY = 65536 };

/* A section, with its sort keys in order. */
struct item {
    uint64_t origin; /* of its run; UINT64_MAX for the one that follows the others */
    uint32_t run, kind;
    uint64_t priority;
    const char *set; /* sections with a name of the program's choice stay together */
    uint32_t section;
};

static int compare_items(const void *left, const void *right) {
    const struct item *a = left, *b = right;
    const uint64_t keys[][2] = {
        {a->origin, b->origin}, {a->run, b->run}, {a->kind, b->kind}, {a->priority, b->priority}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return compare_u64(&keys[i][0], &keys[i][1]);
    int order = strcmp(a->set, b->set);
    return order ? order : (a->section > b->section) - (a->section < b->section);
}

/* .preinit_array, then .init_array.N by rising N, then .init_array. */
static uint64_t priority_of(const char *name) {
    const char *dot = strrchr(name, '.');
    if (dot && dot > name)
        return 1 + min_u64(strtoul(dot + 1, NULL, 10), NO_PRIORITY);
    return strcmp(name, ".preinit_array") == 0 ? 0 : 1 + NO_PRIORITY;
}

static struct item item_of(const struct program *program, const struct bind_options *options,
                           uint32_t index) {
    const struct section *section = &program->sections[index];
    const char *name = text_at(program, section->name);
    struct item item = {UINT64_MAX, NONE, section->kind, 0, *name == '.' ? "" : name, index};
    if (section->kind == KIND_INIT || section->kind == KIND_FINI) {
        item.priority = priority_of(name);
    } else if (options->origin_count > 1 && section->module < options->origin_count &&
               section->kind != KIND_DEFERRED && !*item.set) {
        item.origin = options->origins[section->module];
        item.run = section->module;
    }
    return item;
}

static enum kind segment_kind(uint32_t kind) {
    return kind >= KIND_DATA ? KIND_DATA : kind >= KIND_CONST ? KIND_CONST : (enum kind)kind;
}

static bool start_run(const struct program *program, const struct item *item, uint32_t previous,
                      uint64_t *end, struct error *error) {
    if (item->run == NONE)
        return true;
    if (item->origin - program->head.origin < *end)
        return fail(error, "%s at 0x%" PRIx64 " overlaps %s, which ends at 0x%" PRIx64,
                    module_name(program, item->run), item->origin, module_name(program, previous),
                    program->head.origin + round_up_u64(*end, PAGE));
    *end = min_u64(item->origin - program->head.origin, PROGRAM_LIMIT + 1);
    return true;
}

static void start_segment(struct program *program, enum kind kind, uint64_t *end) {
    *end = round_up_u64(*end, kind == KIND_DEFERRED ? program->head.align : PAGE);
    if (program->head.segments && !program->segments[program->head.segments - 1].size)
        program->head.segments--;
    PUSH(program->segments, program->head.segments, (struct segment){kind, (uint32_t)*end, 0});
    for (uint32_t i = 0; kind == KIND_DEFERRED && i < program->head.modules; i++)
        program->modules[i].offset += (uint32_t)*end;
}

static void place(struct program *program, struct section *section, uint64_t *end) {
    struct segment *segment = &program->segments[program->head.segments - 1];
    uint64_t offset = round_up_u64(*end, section->align);
    if (section->kind == KIND_DEFERRED)
        offset = (uint64_t)program->modules[section->module].offset + section->offset;
    section->offset = (uint32_t)offset;
    *end = max_u64(*end, offset + section->size);
    segment->size = (uint32_t)(*end - segment->offset);
}

static bool place_all(struct program *program, const struct item *items, struct error *error) {
    uint64_t end = 0;
    for (const struct item *item = items; item < items + program->head.sections; item++) {
        const struct item *last = item > items ? item - 1 : item;
        bool new_run = item == items || item->run != last->run;
        if (new_run && !start_run(program, item, last->run, &end, error))
            return false;
        if (new_run || segment_kind(item->kind) != segment_kind(last->kind))
            start_segment(program, segment_kind(item->kind), &end);
        place(program, &program->sections[item->section], &end);
        if (end > PROGRAM_LIMIT)
            return fail(error, "the program spans more than the limit of 2 GiB");
    }
    if (!program->segments[program->head.segments - 1].size)
        program->head.segments--;
    program->head.size = (uint32_t)round_up_u64(max_u64(end, 1), PAGE);
    return true;
}

bool bind_layout(struct program *program, const struct bind_options *options, struct error *error) {
    struct program_head *head = &program->head;
    struct item *items = xcalloc(head->sections, sizeof *items);
    for (size_t i = 0; i < options->origin_count; i++)
        head->origin = min_u64(i ? head->origin : UINT64_MAX, options->origins[i]);
    head->align = PAGE;
    for (uint32_t i = 0; i < head->sections; i++) {
        head->align = (uint32_t)max_u64(head->align, program->sections[i].align);
        items[i] = item_of(program, options, i);
    }
    qsort(items, head->sections, sizeof *items, compare_items);
    bool good = place_all(program, items, error);
    free(items);
    return good;
}
