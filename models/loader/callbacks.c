/* A call through a pointer is in no call graph, and can come at any time: from qsort, a thread, a
 * signal or exit. So a function whose address is taken stays resident, with all that it can call.
 *
 * That needs a graph of functions. Relocations give part of it. Within one section the assembler
 * leaves none, so the code is also searched for bytes that look like a call, a jump or a lea. A
 * false find keeps more code resident than need be, and does no other harm. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "models/loader/bind.h"
#include "models/loader/host.h"

/* Code is cut into pieces where a section or a function starts. */
struct piece {
    uint64_t place; /* section << 32 | offset */
    uint64_t size;  /* of the function; 0 if there is none */
    uint32_t module, symbol;
    uint32_t *callees;
    size_t callee_count;
    uint32_t kept_by;
};

struct graph {
    struct program *program;
    struct piece *pieces; /* by place, and then a hub for each module */
    uint32_t count;
    uint32_t *kept; /* pieces, in the order found */
    size_t kept_count;
};

static uint64_t place_of(uint32_t section, uint64_t offset) {
    return (uint64_t)section << 32 | (uint32_t)offset;
}

static int compare_pieces(const void *left, const void *right) {
    const struct piece *a = left, *b = right;
    return a->place != b->place ? compare_u64(&a->place, &b->place)
                                : compare_u64(&a->size, &b->size);
}

static uint32_t piece_at(const struct graph *graph, uint64_t place) {
    uint32_t low = 0, high = graph->count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(graph->pieces[middle].place <= place ? &low : &high) = middle;
    }
    return low;
}

static void add_edge(struct graph *graph, uint32_t from, uint32_t to) {
    if (from != to)
        PUSH(graph->pieces[from].callees, graph->pieces[from].callee_count, to);
}

static void add_call(struct graph *graph, uint64_t from, uint64_t to) {
    add_edge(graph, piece_at(graph, from), piece_at(graph, to));
}

static void keep(struct graph *graph, uint32_t piece, uint32_t cause) {
    if (graph->pieces[piece].kept_by != NONE)
        return;
    graph->pieces[piece].kept_by = cause;
    PUSH(graph->kept, graph->kept_count, piece);
}

/* An address in the middle of a function is a label, which only that function can use. */
static void take_address(struct graph *graph, uint64_t place) {
    uint32_t index = piece_at(graph, place);
    const struct piece *piece = &graph->pieces[index];
    if (place == piece->place || place - piece->place >= piece->size)
        keep(graph, index, piece->symbol);
}

static void add_piece(struct graph *graph, uint64_t place, uint64_t size, uint32_t symbol) {
    uint32_t module = graph->program->sections[place >> 32].module;
    graph->pieces[graph->count++] = (struct piece){place, size, module, symbol, .kept_by = NONE};
}

static void cut(struct graph *graph) {
    struct program *program = graph->program;
    for (uint32_t i = 0, symbols = program->head.symbols; i < symbols; i++) {
        const struct symbol *symbol = &program->symbols[i];
        if (symbol->flags & SYMBOL_FUNCTION && symbol_kind(program, i) == KIND_CODE)
            add_piece(graph, place_of(symbol->section, symbol->value), symbol->size, i);
    }
    for (uint32_t i = 0; i < program->head.sections; i++) {
        const struct section *section = &program->sections[i];
        struct symbol start = {section->name, section->module, .section = i};
        if (section->kind == KIND_CODE)
            add_piece(graph, place_of(i, 0), 0, program_add_symbol(program, start));
    }
    qsort(graph->pieces, graph->count, sizeof *graph->pieces, compare_pieces);
}

/* gcc moves unlikely code out of its function, and a jump table may be all that leads there. So
 * each piece leads to its module's hub, and the hub to all such code. */
static void add_hubs(struct graph *graph) {
    const struct program *program = graph->program;
    for (uint32_t i = 0; i < program->head.modules; i++)
        graph->pieces[graph->count + i] = (struct piece){.module = i, .kept_by = NONE};
    for (uint32_t i = 0; i < graph->count; i++) {
        const struct section *section = &program->sections[graph->pieces[i].place >> 32];
        add_edge(graph, i, graph->count + section->module);
        if (starts_with(text_at(program, section->name), ".text.unlikely"))
            add_edge(graph, graph->count + section->module, i);
    }
}

static void read_relocation(struct graph *graph, const struct relocation *field) {
    const struct program *program = graph->program;
    const struct symbol *symbol = &program->symbols[field->symbol];
    const struct relocation_type *type = relocation_type(field->type);
    bool named = symbol->flags & (SYMBOL_GLOBAL | SYMBOL_FUNCTION) || type->through_got;
    bool in_code = program->sections[field->section].kind == KIND_CODE;
    uint64_t offset = symbol->value + (named ? 0 : field->addend + (type->relative ? 4 : 0));
    uint64_t target = place_of(symbol->section, offset);
    if (program_is_branch(program, field))
        add_call(graph, place_of(field->section, field->offset), target);
    else if (named)
        keep(graph, piece_at(graph, target), field->symbol);
    else if (in_code || !type->relative) /* else it is in a jump table */
        take_address(graph, target);
}

/* Tries the bytes from `at` as the displacement of an instruction. */
static void read_operand(struct graph *graph, uint32_t index, uint32_t at) {
    const struct section *section = &graph->program->sections[index];
    const unsigned char *code = (const unsigned char *)graph->program->pool + section->bytes + at;
    int32_t distance = 0;
    if (within(at, sizeof distance, section->size))
        memcpy(&distance, code, sizeof distance);
    uint64_t far = (uint64_t)((int64_t)at + 4 + distance);
    uint64_t near = place_of(index, (uint64_t)((int64_t)at + 1 + (int8_t)*code));
    if (distance && far < section->size && is_branch_opcode(code[-1]) &&
        (code[-1] >= 0xe8 || (at >= 2 && code[-2] == 0x0f)))
        add_call(graph, place_of(index, at), place_of(index, far));
    if (distance && far < section->size && at >= 2 && code[-2] == 0x8d && (code[-1] & 0xc7) == 5)
        take_address(graph, place_of(index, far)); /* lea distance(%rip) */
    if ((code[-1] == 0xeb || (code[-1] & 0xf0) == 0x70) &&
        graph->pieces[piece_at(graph, near)].place == near) /* a short jump */
        add_call(graph, place_of(index, at), near);
}

static void find_edges(struct graph *graph) {
    const struct program *program = graph->program;
    for (uint32_t i = 0; i < program->head.relocations; i++)
        if (symbol_kind(program, program->relocations[i].symbol) == KIND_CODE)
            read_relocation(graph, &program->relocations[i]);
    for (uint32_t i = 0; i < program->head.sections; i++)
        for (uint32_t at = 1; at < program->sections[i].size; at++) {
            if (program->sections[i].kind != KIND_CODE)
                break;
            read_operand(graph, i, at);
        }
}

/* libc calls a function of the program's that replaces one of its own, such as malloc. */
static void keep_replacements(struct graph *graph) {
    const struct program *program = graph->program;
    for (uint32_t i = 0; i < program->head.symbols; i++) {
        const struct symbol *symbol = &program->symbols[i];
        if (symbol->flags & SYMBOL_GLOBAL && symbol_kind(program, i) == KIND_CODE &&
            i != program->head.entry && host_find(symbol_name(program, i)))
            keep(graph, piece_at(graph, place_of(symbol->section, symbol->value)), i);
    }
}

void bind_keep_callbacks(struct program *program) {
    size_t room = (size_t)program->head.sections + program->head.symbols + program->head.modules;
    struct graph graph = {program, .pieces = xcalloc(room, sizeof *graph.pieces)};
    cut(&graph);
    add_hubs(&graph);
    find_edges(&graph);
    keep_replacements(&graph);
    for (size_t i = 0; i < graph.kept_count; i++) {
        const struct piece *piece = &graph.pieces[graph.kept[i]];
        if (program->modules[piece->module].kept_by == NONE)
            program->modules[piece->module].kept_by = piece->kept_by;
        for (size_t callee = 0; callee < piece->callee_count; callee++)
            keep(&graph, piece->callees[callee], piece->kept_by);
    }
    for (size_t i = 0; i < room; i++)
        free(graph.pieces[i].callees);
    free(graph.pieces);
    free(graph.kept);
}
