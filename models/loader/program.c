#include "models/loader/program.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/rng.h"

const struct relocation_type *relocation_type(uint32_t number) {
    static const struct relocation_type TYPES[] = {
        [RELOC_64] = {"R_X86_64_64", .width = 8},
        [RELOC_PC32] = {"R_X86_64_PC32", 4, .relative = true},
        [4] = {"R_X86_64_PLT32", 4, .relative = true},
        [RELOC_COPY] = {"R_X86_64_COPY", .width = 0},
        [RELOC_JUMP_SLOT] = {"R_X86_64_JUMP_SLOT", .width = 8},
        [9] = {"R_X86_64_GOTPCREL", 4, .relative = true, .through_got = true},
        [10] = {"R_X86_64_32", 4, .zero_extended = true},
        [11] = {"R_X86_64_32S", .width = 4},
        [24] = {"R_X86_64_PC64", 8, .relative = true},
        [41] = {"R_X86_64_GOTPCRELX", 4, .relative = true, .through_got = true},
        [42] = {"R_X86_64_REX_GOTPCRELX", 4, .relative = true, .through_got = true}};
    return number < COUNT_OF(TYPES) && TYPES[number].name ? &TYPES[number] : NULL;
}

uint32_t program_add_bytes(struct program *program, const void *bytes, size_t length) {
    uint32_t offset = program->head.pool;
    if (offset + length >= program->pool_room) {
        program->pool_room = 2 * (offset + length) + 1;
        program->pool = xresize(program->pool, program->pool_room, 1);
    }
    if (length)
        memcpy(program->pool + offset, bytes, length);
    program->head.pool += (uint32_t)length;
    return offset;
}

uint32_t program_add_text(struct program *program, const char *text) {
    return program_add_bytes(program, text, strlen(text) + 1);
}

uint32_t program_add_module(struct program *program, const char *name) {
    struct module module = {.name = program_add_text(program, name), .kept_by = NONE};
    PUSH(program->modules, program->head.modules, module);
    return program->head.modules - 1;
}

uint32_t program_add_section(struct program *program, struct section section) {
    PUSH(program->sections, program->head.sections, section);
    return program->head.sections - 1;
}

uint32_t program_add_symbol(struct program *program, struct symbol symbol) {
    PUSH(program->symbols, program->head.symbols, symbol);
    return program->head.symbols - 1;
}

uint32_t program_add_relocation(struct program *program, struct relocation relocation) {
    PUSH(program->relocations, program->head.relocations, relocation);
    return program->head.relocations - 1;
}

/* A name's key is its hash, or the first number after that which no other name has taken. */
static uint64_t key_of(struct program *program, const char *name) {
    for (uint64_t key = hash_bytes(0, name, strlen(name));; key++) {
        const uint64_t *symbol = map_find(&program->dictionary, key);
        if (!symbol || strcmp(symbol_name(program, (uint32_t)*symbol), name) == 0)
            return key;
    }
}

uint64_t *program_entry(struct program *program, const char *name, uint32_t symbol) {
    uint64_t key = key_of(program, name);
    if (!map_find(&program->dictionary, key))
        *map_at(&program->dictionary, key) = symbol;
    return map_at(&program->dictionary, key);
}

uint32_t program_find(struct program *program, const char *name) {
    const uint64_t *symbol = map_find(&program->dictionary, key_of(program, name));
    return symbol ? (uint32_t)*symbol : NONE;
}

bool program_is_branch(const struct program *program, const struct relocation *relocation) {
    const struct section *section = &program->sections[relocation->section];
    const struct relocation_type *type = relocation_type(relocation->type);
    return section->kind <= KIND_DEFERRED && type->relative && type->width == 4 &&
           !type->through_got && relocation->offset > 0 &&
           is_branch_opcode((unsigned char)program->pool[section->bytes + relocation->offset - 1]);
}

void program_free(struct program *program) {
    free(program->modules);
    free(program->segments);
    free(program->sections);
    free(program->symbols);
    free(program->relocations);
    free(program->pool);
    map_free(&program->dictionary);
    *program = (struct program){0};
}
