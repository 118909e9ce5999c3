/* A program on its way into memory. Every loading scheme takes the same road:
 *
 *   .o files --read--> modules --bind--> bound program --load--> image --run--> exit status
 *                                          |       ^
 *                                          load module
 *
 * The records hold indices and offsets, never pointers, and a load module stores them as they
 * are: a change to one, or to the values below, is a new version of that format. */
#ifndef MODELS_LOADER_PROGRAM_H
#define MODELS_LOADER_PROGRAM_H

#include <stdint.h>

#include "base/error.h"
#include "base/map.h"

#define NONE UINT32_MAX
#define PROGRAM_LIMIT (UINT32_C(1) << 31) /* as far as a 32-bit displacement reaches */

/* What a symbol has in place of a section. */
#define IMPORTED (NONE - 1)
#define ABSOLUTE (NONE - 2)
#define COMMON (NONE - 3) /* until binding; its value is its alignment */

enum { PAGE = 4096, MOST_ALIGNMENT = 1 << 24, MOST_MODULES = 10000 };

enum scheme { SCHEME_WHOLE, SCHEME_LAZY, SCHEME_OVERLAY, SCHEMES };

/* What a section holds, in the order of memory. Deferred code comes in when it is called. */
enum kind {
    KIND_CODE,
    KIND_DEFERRED,
    KIND_CONST,
    KIND_INIT,
    KIND_FINI,
    KIND_DATA,
    KIND_ZERO,
    KINDS
};

enum symbol_flag {
    SYMBOL_GLOBAL = 1,
    SYMBOL_WEAK = 2,
    SYMBOL_HIDDEN = 4,
    SYMBOL_FUNCTION = 8,
    SYMBOL_LATE = 16, /* an import that is looked up at its first call */
};

/* Names and bytes are offsets in the pool. Other offsets count from the start of the program. */
struct module {
    uint32_t name;
    uint32_t offset, size; /* of its deferred code */
    uint32_t kept_by;      /* the symbol whose address keeps its code resident, or NONE */
};

struct segment {
    uint32_t kind, offset, size;
};

struct section {
    uint32_t name, module, kind, offset, size, align;
    uint32_t bytes; /* NONE for zeros */
};

struct symbol {
    uint32_t name, module, section, flags;
    uint64_t value, size; /* the value counts from the start of the section */
};

struct relocation {
    uint32_t section, offset; /* the field to patch, from the start of that section */
    uint32_t type, symbol;
    uint64_t addend; /* in two's complement */
};

struct program_head {
    uint64_t origin; /* the address that it must have, or 0 for any */
    uint32_t size, align, scheme;
    uint32_t entry; /* the symbol by which main is called */
    uint32_t modules, segments, sections, symbols, relocations, pool; /* how many of each */
};

struct program {
    struct program_head head;
    struct module *modules;
    struct segment *segments;
    struct section *sections;
    struct symbol *symbols;
    struct relocation *relocations;
    char *pool;
    size_t pool_room;
    struct map dictionary; /* the external symbol dictionary: see program_entry */
};

/* The relocations of the x86-64 ELF ABI that the binder makes. */
enum { RELOC_64 = 1, RELOC_PC32 = 2, RELOC_COPY = 5, RELOC_JUMP_SLOT = 7 };

struct relocation_type {
    const char *name;
    unsigned width;     /* of the field, in bytes */
    bool relative;      /* the field's own address is subtracted */
    bool zero_extended; /* else a 4-byte field is signed */
    bool through_got;   /* it wants a word that holds the address */
};

/* NULL for one that is not supported. */
const struct relocation_type *relocation_type(uint32_t number);

/* Each returns the index or offset of what it added. Adding moves what was there. */
uint32_t program_add_bytes(struct program *program, const void *bytes, size_t length);
uint32_t program_add_text(struct program *program, const char *text);
uint32_t program_add_module(struct program *program, const char *name);
uint32_t program_add_section(struct program *program, struct section section);
uint32_t program_add_symbol(struct program *program, struct symbol symbol);
uint32_t program_add_relocation(struct program *program, struct relocation relocation);

/* Where the dictionary keeps the symbol of this name. A new name starts with `symbol`. */
uint64_t *program_entry(struct program *program, const char *name, uint32_t symbol);
uint32_t program_find(struct program *program, const char *name); /* or NONE */

/* Whether a relocation is the operand of a call or jump, so that the address goes no further. */
bool program_is_branch(const struct program *program, const struct relocation *relocation);

void program_free(struct program *program);

static inline const char *text_at(const struct program *program, uint32_t offset) {
    return program->pool + offset;
}

static inline const char *module_name(const struct program *program, uint32_t module) {
    return text_at(program, program->modules[module].name);
}

static inline const char *symbol_name(const struct program *program, uint32_t symbol) {
    return text_at(program, program->symbols[symbol].name);
}

/* The kind of a symbol's section, or KINDS if it has none. */
static inline enum kind symbol_kind(const struct program *program, uint32_t symbol) {
    uint32_t section = program->symbols[symbol].section;
    return section < program->head.sections ? (enum kind)program->sections[section].kind : KINDS;
}

/* Whether `length` bytes from `offset` end by `limit`. It cannot overflow. */
static inline bool within(uint64_t offset, uint64_t length, uint64_t limit) {
    return offset <= limit && length <= limit - offset;
}

/* Whether this byte, before a 32-bit displacement, makes it a call, a jump or a conditional jump.
 * None of these can be the byte that introduces a data operand. */
static inline bool is_branch_opcode(unsigned char byte) {
    return byte == 0xe8 || byte == 0xe9 || (byte & 0xf0) == 0x80;
}

#endif
