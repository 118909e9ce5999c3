/* Plans where deferred code goes. An overlay starts where the last of its callers ends, so the
 * modules on any chain of calls are in memory together, and a return never needs the supervisor.
 * Modules that call each other in a cycle lie side by side. Without overlays all of them do. */
#include <stdlib.h>

#include "base/memory.h"
#include "base/number.h"
#include "models/loader/bind.h"

struct node {
    uint32_t *callers;
    size_t caller_count;
    struct section code; /* all of it, as one */
    uint32_t low;        /* 0, then the least depth on the stack that it leads to, then NONE */
    uint64_t end;        /* where its cycle ends, once it is placed */
};

struct planner {
    struct module *modules;
    struct node *nodes;
    uint32_t *stack, depth;
    bool overlaid;
    uint64_t top;
};

static uint64_t end_of_callers(const struct planner *planner, const struct node *node) {
    uint64_t end = 0;
    for (size_t i = 0; i < node->caller_count; i++)
        end = max_u64(end, planner->nodes[node->callers[i]].end);
    return end;
}

/* Places and pops the modules from `first` to the top of the stack. */
static void place_cycle(struct planner *planner, uint32_t first) {
    uint64_t end = planner->overlaid ? 0 : planner->top;
    for (uint32_t i = first; i < planner->depth; i++)
        end = max_u64(end, end_of_callers(planner, &planner->nodes[planner->stack[i]]));
    for (uint32_t i = first; i < planner->depth; i++) {
        const struct section *code = &planner->nodes[planner->stack[i]].code;
        struct module *module = &planner->modules[planner->stack[i]];
        end = round_up_u64(end, max_u64(code->align, 1));
        module->offset = (uint32_t)end;
        module->size = code->size;
        end += code->size;
    }
    while (planner->depth > first) {
        struct node *node = &planner->nodes[planner->stack[--planner->depth]];
        node->end = end;
        node->low = NONE;
    }
    planner->top = max_u64(planner->top, end);
}

/* Tarjan's search for cycles. It follows calls backwards, so callers are placed first. */
static void visit(struct planner *planner, uint32_t module) {
    struct node *node = &planner->nodes[module];
    if (node->low)
        return;
    uint32_t first = planner->depth++;
    planner->stack[first] = module;
    node->low = planner->depth;
    for (size_t i = 0; i < node->caller_count; i++) {
        visit(planner, node->callers[i]);
        node->low = (uint32_t)min_u64(node->low, planner->nodes[node->callers[i]].low);
    }
    if (node->low == first + 1)
        place_cycle(planner, first);
}

static void add_call(const struct program *program, struct node *nodes,
                     const struct relocation *field) {
    struct node *callee = &nodes[program->symbols[field->symbol].module];
    if (symbol_kind(program, field->symbol) <= KIND_DEFERRED && program_is_branch(program, field))
        PUSH(callee->callers, callee->caller_count, program->sections[field->section].module);
}

/* Returns the most room that the section can take as deferred code, with padding. */
static uint64_t defer(const struct program *program, struct node *nodes, struct section *section) {
    if (section->kind != KIND_CODE || section->module == program->head.modules - 1 ||
        program->modules[section->module].kept_by != NONE)
        return 0;
    section->kind = KIND_DEFERRED;
    section->offset = bind_reserve(&nodes[section->module].code, section->size, section->align);
    return (uint64_t)section->size + 2 * section->align;
}

bool bind_defer(struct program *program, struct error *error) {
    uint32_t count = program->head.modules;
    struct planner planner = {program->modules, xcalloc(count, sizeof *planner.nodes),
                              xcalloc(count, sizeof *planner.stack),
                              .overlaid = program->head.scheme == SCHEME_OVERLAY};
    uint64_t most = 0;
    for (uint32_t i = 0; i < program->head.sections; i++)
        most += defer(program, planner.nodes, &program->sections[i]);
    for (uint32_t i = 0; planner.overlaid && i < program->head.relocations; i++)
        add_call(program, planner.nodes, &program->relocations[i]);
    for (uint32_t i = 0; i < count; i++)
        visit(&planner, i);
    for (uint32_t i = 0; i < count; i++)
        free(planner.nodes[i].callers);
    free(planner.nodes);
    free(planner.stack);
    return most <= PROGRAM_LIMIT || fail(error, "the code is larger than the limit of 2 GiB");
}
