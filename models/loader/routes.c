/* A 32-bit displacement reaches 2 GiB, and libc lies further away than that. So a call goes
 * through a stub, a variable is copied into the program, and position-independent code reads the
 * address from a slot. Each is a new symbol (puts@stub, stdout@copy, stdout@got) in a section of
 * the binder's, made of ordinary relocations. A call into deferred code takes a stub too. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "models/loader/bind.h"
#include "models/loader/host.h"

enum { MOST_UNDEFINED = 10, COPY_ALIGNMENT = 32 };

/* A slot that is not linked yet leads back to the push, and so to the supervisor. */
struct stub {
    unsigned char jump[2], slot[4];    /* jmp *slot(%rip) */
    unsigned char push, relocation[4]; /* push $index of the slot's relocation */
    unsigned char leave, gate[4];      /* jmp supervisor */
};

struct router {
    struct program *program;
    uint32_t stubs, slots, got, copies; /* sections */
    uint32_t gate;                      /* the supervisor's stub */
    struct stub *code;
    size_t stub_count;
    struct map stub_of, got_of; /* by symbol */
    struct map copy_of;         /* by address in libc, where one variable may have two names */
    struct import {
        struct host_symbol host;
        bool sought, reported;
    } * imports; /* by symbol */
    unsigned undefined;
};

static uint32_t add_proxy(struct program *program, uint32_t target, const char *role,
                          uint32_t section, uint64_t size, uint64_t align) {
    char *name = xformat("%s@%s", symbol_name(program, target), role);
    struct symbol proxy = {program_add_text(program, name), program->head.modules - 1, section,
                           .value = bind_reserve(&program->sections[section], size, align), size};
    free(name);
    return program_add_symbol(program, proxy);
}

static uint32_t patch(struct program *program, uint32_t proxy, size_t field, uint32_t type,
                      uint32_t target, int64_t addend) {
    const struct symbol *place = &program->symbols[proxy];
    return program_add_relocation(program, (struct relocation){place->section,
                                                               (uint32_t)(place->value + field),
                                                               type, target, (uint64_t)addend});
}

static uint32_t add_stub(struct router *router, uint32_t target) {
    struct program *program = router->program;
    uint32_t stub = add_proxy(program, target, "stub", router->stubs, sizeof(struct stub), 16);
    uint32_t slot = add_proxy(program, target, "slot", router->slots, 8, 8);
    patch(program, stub, offsetof(struct stub, slot), RELOC_PC32, slot, -4);
    if (program->symbols[target].flags & SYMBOL_LATE ||
        symbol_kind(program, target) == KIND_DEFERRED) {
        patch(program, stub, offsetof(struct stub, gate), RELOC_PC32, router->gate, -4);
        patch(program, slot, 0, RELOC_64, stub, offsetof(struct stub, push));
    }
    uint32_t link = patch(program, slot, 0, RELOC_JUMP_SLOT, target, 0);
    struct stub code = {.jump = {0xff, 0x25}, .push = 0x68, .leave = 0xe9};
    memcpy(code.relocation, &link, sizeof link);
    PUSH(router->code, router->stub_count, code);
    return stub;
}

static uint32_t stub_for(struct router *router, uint32_t target) {
    uint64_t *stub = map_at(&router->stub_of, target);
    if (!*stub)
        *stub = add_stub(router, target);
    return (uint32_t)*stub;
}

static uint32_t got_for(struct router *router, uint32_t target) {
    uint64_t *slot = map_at(&router->got_of, target);
    if (!*slot) {
        *slot = add_proxy(router->program, target, "got", router->got, 8, 8);
        patch(router->program, (uint32_t)*slot, 0, RELOC_64, target, 0);
    }
    return (uint32_t)*slot;
}

static void copy(struct router *router, uint32_t target, struct host_symbol host) {
    uint64_t *made = map_at(&router->copy_of, host.address);
    if (*made)
        return;
    router->program->symbols[target].size = host.size;
    *made = add_proxy(router->program, target, "copy", router->copies, host.size, COPY_ALIGNMENT);
    patch(router->program, (uint32_t)*made, 0, RELOC_COPY, target, 0);
}

static void report(struct router *router, struct relocation field, struct error *error) {
    const struct program *program = router->program;
    if (router->imports[field.symbol].reported || ++router->undefined > MOST_UNDEFINED + 1)
        return;
    router->imports[field.symbol].reported = true;
    if (router->undefined > MOST_UNDEFINED)
        error_set(error, "%s\nand more", error->text);
    else
        error_set(error, "%s%s%s: undefined symbol %s", router->undefined > 1 ? error->text : "",
                  router->undefined > 1 ? "\n" : "",
                  module_name(program, program->sections[field.section].module),
                  symbol_name(program, field.symbol));
}

/* Decides what a name that no module defines stands for. */
static void import(struct router *router, struct relocation field, struct error *error) {
    struct program *program = router->program;
    struct symbol *symbol = &program->symbols[field.symbol];
    struct import *known = &router->imports[field.symbol];
    const struct relocation_type *type = relocation_type(field.type);
    bool lazy = program->head.scheme == SCHEME_LAZY;
    if (!known->sought)
        known->host = host_describe(symbol_name(program, field.symbol));
    known->sought = true;
    if (known->host.is_variable) {
        if (!type->through_got && field.type != RELOC_64)
            copy(router, field.symbol, known->host);
    } else if (!known->host.address && symbol->flags & SYMBOL_WEAK) {
        symbol->section = ABSOLUTE;
        symbol->value = 0;
    } else if (known->host.address || (lazy && program_is_branch(program, &field))) {
        symbol->flags |= SYMBOL_FUNCTION | (lazy ? SYMBOL_LATE : 0U);
    } else {
        report(router, field, error);
    }
}

/* A function of libc has its stub for an address everywhere, so that pointers to it are equal. */
static uint32_t route(struct router *router, uint32_t target, uint32_t caller, bool branch) {
    const struct symbol *symbol = &router->program->symbols[target];
    if (symbol->section == IMPORTED && router->imports[target].host.is_variable) {
        const uint64_t *made = map_find(&router->copy_of, router->imports[target].host.address);
        return made ? (uint32_t)*made : target;
    }
    bool absent = symbol_kind(router->program, target) == KIND_DEFERRED && symbol->module != caller;
    if (symbol->section == IMPORTED || (branch && (absent || symbol->section == ABSOLUTE)))
        return stub_for(router, target);
    return target;
}

static bool route_relocation(struct router *router, uint32_t index, struct error *error) {
    struct program *program = router->program;
    struct relocation field = program->relocations[index];
    uint32_t caller = program->sections[field.section].module;
    if (program->symbols[field.symbol].section == NONE)
        return fail(error, "%s: the symbol %s is in a section that is not loaded",
                    module_name(program, caller), symbol_name(program, field.symbol));
    uint32_t target = route(router, field.symbol, caller, program_is_branch(program, &field));
    if (relocation_type(field.type)->through_got)
        target = got_for(router, target);
    program->relocations[index].symbol = target;
    return true;
}

static void add_tables(struct router *router) {
    struct program *program = router->program;
    bool whole = program->head.scheme == SCHEME_WHOLE;
    router->stubs = bind_add_section(program, ".stubs", KIND_CODE);
    router->got = bind_add_section(program, ".got", KIND_CONST);
    router->slots = bind_add_section(program, ".slots", whole ? KIND_CONST : KIND_ZERO);
    router->copies = bind_add_section(program, ".copies", KIND_ZERO);
    if (whole)
        return;
    struct symbol gate = {program_add_text(program, HOST_GATE), program->head.modules - 1, IMPORTED,
                          .flags = SYMBOL_GLOBAL | SYMBOL_FUNCTION};
    router->gate = add_stub(router, program_add_symbol(program, gate));
}

static bool route_all(struct router *router, struct error *error) {
    struct program *program = router->program;
    uint32_t count = program->head.relocations;
    add_tables(router);
    for (uint32_t i = 0; i < count; i++)
        if (program->symbols[program->relocations[i].symbol].section == IMPORTED)
            import(router, program->relocations[i], error);
    bool good = !router->undefined;
    for (uint32_t i = 0; good && i < count; i++)
        good = route_relocation(router, i, error);
    program->head.entry = route(router, program->head.entry, NONE, true);
    program->sections[router->stubs].bytes =
        program_add_bytes(program, router->code, router->stub_count * sizeof *router->code);
    return good;
}

bool bind_routes(struct program *program, struct error *error) {
    uint32_t count = program->head.symbols;
    struct router router = {program, .imports = xcalloc(count, sizeof *router.imports)};
    bool good = route_all(&router, error);
    for (uint32_t i = 0; i < count; i++) /* a name that nothing uses need not exist */
        if (program->symbols[i].section == IMPORTED && !router.imports[i].sought)
            program->symbols[i].flags = 0;
    free(router.imports);
    free(router.code);
    map_free(&router.stub_of);
    map_free(&router.got_of);
    map_free(&router.copy_of);
    return good;
}
