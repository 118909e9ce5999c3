/* Builds the external symbol dictionary, by the rules of the system's linker. */
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "models/loader/bind.h"

/* Of two symbols with one name the stronger wins, or else the first. */
enum strength { WEAK_REFERENCE, REFERENCE, WEAK_DEFINITION, TENTATIVE, DEFINITION };

static enum strength strength_of(const struct symbol *symbol) {
    bool weak = symbol->flags & SYMBOL_WEAK;
    if (symbol->section == IMPORTED)
        return weak ? WEAK_REFERENCE : REFERENCE;
    return symbol->section == COMMON ? TENTATIVE : weak ? WEAK_DEFINITION : DEFINITION;
}

static bool enter(struct program *program, uint32_t index, struct error *error) {
    uint64_t *entry = program_entry(program, symbol_name(program, index), index);
    struct symbol *old = &program->symbols[*entry], *new = &program->symbols[index];
    if (old != new &&strength_of(old) == DEFINITION && strength_of(new) == DEFINITION)
        return fail(error, "duplicate symbol %s: both %s and %s define it",
                    symbol_name(program, index), module_name(program, old->module),
                    module_name(program, new->module));
    if (old->section == COMMON && new->section == COMMON) {
        old->size = max_u64(old->size, new->size);
        old->value = max_u64(old->value, new->value);
    }
    if (strength_of(new) > strength_of(old))
        *entry = index;
    return true;
}

static uint32_t winner(struct program *program, uint32_t symbol) {
    bool global = program->symbols[symbol].flags & SYMBOL_GLOBAL;
    return global ? program_find(program, symbol_name(program, symbol)) : symbol;
}

static void define(struct program *program, uint32_t index, uint32_t section, uint64_t value) {
    struct symbol *symbol = &program->symbols[index];
    symbol->module = program->sections[section].module;
    symbol->section = section;
    symbol->value = value;
    symbol->flags |= SYMBOL_HIDDEN;
}

/* __start_NAME and __stop_NAME enclose the sections called NAME. */
static void define_bound(struct program *program, uint32_t index, const char *name, bool start) {
    for (uint32_t i = 0; i < program->head.sections; i++) {
        if (strcmp(text_at(program, program->sections[i].name), name) != 0)
            continue;
        define(program, index, i, start ? 0 : program->sections[i].size);
        if (start)
            return;
    }
}

/* The names that a linker defines if nobody else does. A mark is an empty section, which the
 * layout puts after those of its kind whose names start with a dot. */
static void provide(struct program *program, uint32_t index) {
    static const struct {
        const char *name;
        enum kind kind;
    } MARKS[] = {{"etext", KIND_CODE},       {"_etext", KIND_CODE}, {"edata", KIND_DATA},
                 {"_edata", KIND_DATA},      {"end", KIND_ZERO},    {"_end", KIND_ZERO},
                 {"__dso_handle", KIND_DATA}};
    const char *name = symbol_name(program, index);
    if (starts_with(name, "__start_") || starts_with(name, "__stop_"))
        define_bound(program, index, strchr(name + 2, '_') + 1, starts_with(name, "__start_"));
    for (size_t i = 0; i < COUNT_OF(MARKS); i++)
        if (strcmp(symbol_name(program, index), MARKS[i].name) == 0)
            define(program, index, bind_add_section(program, MARKS[i].name, MARKS[i].kind), 0);
}

static void settle(struct program *program, uint32_t index, uint32_t commons) {
    struct symbol *symbol = &program->symbols[index];
    if (winner(program, index) != index) {
        symbol->flags &= ~(uint32_t)SYMBOL_GLOBAL;
    } else if (symbol->section == COMMON) {
        symbol->section = commons;
        symbol->value = bind_reserve(&program->sections[commons], symbol->size, symbol->value);
    } else if (symbol->section == IMPORTED) {
        provide(program, index);
    }
}

bool bind_symbols(struct program *program, struct error *error) {
    for (uint32_t i = 0; i < program->head.symbols; i++)
        if (program->symbols[i].flags & SYMBOL_GLOBAL && !enter(program, i, error))
            return false;
    for (uint32_t i = 0; i < program->head.relocations; i++)
        program->relocations[i].symbol = winner(program, program->relocations[i].symbol);
    uint32_t commons = bind_add_section(program, ".common", KIND_ZERO);
    for (uint32_t i = 0; i < program->head.symbols; i++)
        settle(program, i, commons);
    program->head.entry = program_find(program, "main");
    return (program->head.entry != NONE &&
            symbol_kind(program, program->head.entry) == KIND_CODE) ||
           fail(error, "undefined symbol main: no module defines that function");
}
