/* Reads an object file: its sections that take memory, its symbols and its relocations. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "models/loader/elf_format.h"
#include "models/loader/formats.h"

struct strings_table {
    uint32_t start, size; /* in the pool */
};

struct reader {
    struct program *program;
    const char *bytes;
    size_t length;
    struct error *error;
    struct elf_header header;
    struct elf_section *sections;
    uint32_t *kept; /* each section's index in the program, or NONE */
    uint32_t module, first_symbol;
};

static bool damaged(const struct reader *reader, const char *what) {
    return fail(reader->error, "the file is damaged: %s", what);
}

static const char *machine_name(const struct elf_header *header) {
    static const char *const NAMES[] = {
        [3] = "32-bit x86", [40] = "32-bit ARM", [62] = "x32", [183] = "AArch64", [243] = "RISC-V"};
    const char *name = header->machine < COUNT_OF(NAMES) ? NAMES[header->machine] : NULL;
    return name && header->byte_order == ELFDATA2LSB ? name : "another architecture";
}

static bool read_header(struct reader *reader) {
    struct elf_header *header = &reader->header;
    memcpy(header, reader->bytes, (size_t)min_u64(reader->length, sizeof *header));
    if (memcmp(header, "!<arch>\n", 8) == 0)
        return fail(reader->error, "this is an archive; unpack its .o files with ar x");
    if (memcmp(header, "BC\xc0\xde", 4) == 0)
        return fail(reader->error, "this holds no machine code; compile it without -flto");
    if (memcmp(header, "\177ELF", 4) != 0)
        return fail(reader->error, "this is not an ELF object file; make one with cc -c");
    if (reader->length < sizeof *header)
        return damaged(reader, "it is cut short");
    if (header->word_size != ELFCLASS64 || header->byte_order != ELFDATA2LSB ||
        header->machine != EM_X86_64)
        return fail(reader->error, "this is for %s, not x86-64", machine_name(header));
    if (header->type != ET_REL)
        return fail(reader->error, "this is linked already; make an object file with cc -c");
    if (!header->section_count && header->sections)
        return fail(reader->error, "more than 65,279 sections are not supported");
    return header->section_size == sizeof(struct elf_section) ||
           damaged(reader, "its section headers have the wrong size");
}

/* The sizes must also add up to no more than the file, which bounds all later work. */
static bool read_section_headers(struct reader *reader) {
    size_t count = reader->header.section_count, size = count * sizeof(struct elf_section);
    if (!within(reader->header.sections, size, reader->length))
        return damaged(reader, "it is cut short");
    reader->sections = xcalloc(count, sizeof *reader->sections);
    reader->kept = xcalloc(count, sizeof *reader->kept);
    memcpy(reader->sections, reader->bytes + reader->header.sections, size);
    uint64_t total = 0;
    for (const struct elf_section *in = reader->sections; in < reader->sections + count; in++)
        if (in->type != SHT_NOBITS &&
            (!within(in->offset, in->size, reader->length) || (total += in->size) > reader->length))
            return damaged(reader, "a section lies outside it");
    return within(reader->program->head.pool, total, PROGRAM_LIMIT) ||
           fail(reader->error, "the object files together are larger than 2 GiB");
}

static bool read_strings(struct reader *reader, uint32_t index, struct strings_table *table) {
    const struct elf_section *in =
        index < reader->header.section_count ? &reader->sections[index] : NULL;
    if (!in || in->type != SHT_STRTAB || !in->size || reader->bytes[in->offset + in->size - 1])
        return damaged(reader, "a string table is missing or has no end");
    table->size = (uint32_t)in->size;
    table->start = program_add_bytes(reader->program, reader->bytes + in->offset, table->size);
    return true;
}

static enum kind kind_of(const struct elf_section *in, const char *name) {
    if (in->type == SHT_NOBITS)
        return KIND_ZERO;
    if (in->type == SHT_INIT_ARRAY || in->type == SHT_PREINIT_ARRAY)
        return KIND_INIT;
    if (in->type == SHT_FINI_ARRAY)
        return KIND_FINI;
    if (in->flags & SHF_EXECINSTR)
        return KIND_CODE;
    return in->flags & SHF_WRITE && !starts_with(name, ".data.rel.ro") ? KIND_DATA : KIND_CONST;
}

static bool check_section(const struct reader *reader, const struct elf_section *in,
                          const char *name) {
    if (in->flags & SHF_EXECINSTR && (in->flags & SHF_WRITE || !strcmp(name, ".note.GNU-stack")))
        return fail(reader->error, "%s asks for memory that is both writable and executable", name);
    if (starts_with(name, ".ctors") || starts_with(name, ".dtors"))
        return fail(reader->error, "%s is not supported; use .init_array and .fini_array", name);
    if (in->size >= PROGRAM_LIMIT || in->align > MOST_ALIGNMENT)
        return fail(reader->error, "%s is past the limit of 2 GiB, aligned to 16 MiB", name);
    return !in->align || is_power_of_two(in->align) ||
           damaged(reader, "an alignment is not a power of two");
}

static bool read_section(struct reader *reader, uint32_t index, struct strings_table names) {
    const struct elf_section *in = &reader->sections[index];
    if (in->name >= names.size)
        return damaged(reader, "a section has no name");
    const char *name = text_at(reader->program, names.start + in->name);
    reader->kept[index] = NONE;
    if (!check_section(reader, in, name))
        return false;
    if (!(in->flags & SHF_ALLOC) || in->flags & SHF_TLS || in->type == SHT_NOTE ||
        strcmp(name, ".eh_frame") == 0)
        return true;
    struct section out = {names.start + in->name,
                          reader->module,
                          kind_of(in, name),
                          .size = (uint32_t)in->size,
                          (uint32_t)max_u64(in->align, 1),
                          NONE};
    if (out.kind != KIND_ZERO)
        out.bytes = program_add_bytes(reader->program, reader->bytes + in->offset, out.size);
    reader->kept[index] = program_add_section(reader->program, out);
    return true;
}

static uint32_t flags_of(const struct elf_symbol *in) {
    unsigned binding = in->info >> 4, visibility = in->visibility & 3;
    return (binding != STB_LOCAL ? SYMBOL_GLOBAL : 0U) | (binding == STB_WEAK ? SYMBOL_WEAK : 0U) |
           (visibility == STV_HIDDEN || visibility == STV_INTERNAL ? SYMBOL_HIDDEN : 0U) |
           ((in->info & 15) == STT_FUNC ? SYMBOL_FUNCTION : 0U);
}

static bool place_symbol(const struct reader *reader, const struct elf_symbol *in,
                         struct symbol *out) {
    bool global = out->flags & SYMBOL_GLOBAL;
    if (in->section == SHN_UNDEF || in->section == SHN_ABS) {
        out->section = in->section == SHN_UNDEF && global ? IMPORTED : ABSOLUTE;
        return true;
    }
    if (in->section == SHN_COMMON) {
        out->section = COMMON;
        return global && is_power_of_two(in->value) && in->value <= MOST_ALIGNMENT;
    }
    if (in->section >= reader->header.section_count)
        return false;
    out->section = reader->kept[in->section];
    if (reader->sections[in->section].flags & SHF_GROUP) /* every file may bring its own copy */
        out->flags |= SYMBOL_WEAK;
    if ((in->info & 15) == STT_SECTION && out->section != NONE)
        out->name = reader->program->sections[out->section].name;
    return in->value <= reader->sections[in->section].size;
}

static bool read_symbol(struct reader *reader, const char *bytes, struct strings_table names) {
    struct elf_symbol in;
    memcpy(&in, bytes, sizeof in);
    struct symbol out = {names.start + in.name, reader->module, NONE,
                         flags_of(&in),         in.value,       in.size};
    if (in.name >= names.size || !place_symbol(reader, &in, &out))
        return damaged(reader, "a symbol has no name, or lies outside its section");
    const char *name = symbol_name(reader->program, program_add_symbol(reader->program, out));
    if (strcmp(name, "__gnu_lto_slim") == 0)
        return fail(reader->error, "this holds no machine code; compile it without -flto");
    return (in.info & 15) != STT_GNU_IFUNC ||
           fail(reader->error, "%s is an indirect function (ifunc), which is not supported", name);
}

static bool read_symbols(struct reader *reader, const struct elf_section *table) {
    struct strings_table names;
    if (reader->program->head.symbols > reader->first_symbol || !table->size ||
        table->size % sizeof(struct elf_symbol))
        return damaged(reader, "a symbol table is spare, or has the wrong size");
    bool good = read_strings(reader, table->link, &names);
    for (uint64_t at = 0; good && at < table->size; at += sizeof(struct elf_symbol))
        good = read_symbol(reader, reader->bytes + table->offset + at, names);
    return good;
}

static const char *feature_of(uint32_t type) {
    if ((type >= 16 && type <= 23) || (type >= 34 && type <= 36))
        return " (thread-local storage)";
    return type >= 25 && type <= 31 ? " (the medium or large code model)" : "";
}

static bool read_relocation(struct reader *reader, const char *bytes, uint32_t section) {
    struct program *program = reader->program;
    struct elf_relocation in;
    memcpy(&in, bytes, sizeof in);
    if (!in.type) /* R_X86_64_NONE */
        return true;
    if (in.symbol >= program->head.symbols - reader->first_symbol)
        return damaged(reader, "a relocation has no symbol");
    uint32_t symbol = reader->first_symbol + in.symbol;
    const struct relocation_type *type = relocation_type(in.type);
    if (!type || in.type == RELOC_COPY || in.type == RELOC_JUMP_SLOT)
        return fail(reader->error, "unsupported relocation type %u%s against %s", in.type,
                    feature_of(in.type), symbol_name(program, symbol));
    if (!within(in.offset, type->width, program->sections[section].size))
        return damaged(reader, "a relocation lies outside its section");
    program_add_relocation(
        program, (struct relocation){section, (uint32_t)in.offset, in.type, symbol, in.addend});
    return true;
}

static bool read_relocations(struct reader *reader, const struct elf_section *table) {
    if (table->type == SHT_REL || table->info >= reader->header.section_count ||
        table->size % sizeof(struct elf_relocation))
        return damaged(reader, "a relocation table has no section, or the wrong form");
    uint32_t section = reader->kept[table->info];
    bool good = true;
    for (uint64_t at = 0; good && section != NONE && at < table->size;
         at += sizeof(struct elf_relocation))
        good = read_relocation(reader, reader->bytes + table->offset + at, section);
    return good;
}

static bool read_contents(struct reader *reader) {
    struct strings_table names;
    uint32_t count = reader->header.section_count;
    bool good = read_strings(reader, reader->header.names, &names);
    for (uint32_t i = 0; good && i < count; i++)
        good = read_section(reader, i, names);
    for (uint32_t i = 0; good && i < count; i++)
        if (reader->sections[i].type == SHT_SYMTAB)
            good = read_symbols(reader, &reader->sections[i]);
    for (uint32_t i = 0; good && i < count; i++)
        if (reader->sections[i].type == SHT_RELA || reader->sections[i].type == SHT_REL)
            good = read_relocations(reader, &reader->sections[i]);
    return good;
}

bool elf_read(struct program *program, const char *name, const char *bytes, size_t length,
              struct error *error) {
    if (program->head.modules == MOST_MODULES)
        return fail(error, "the most object files is %s", count_text(MOST_MODULES).text);
    struct reader reader = {program,
                            bytes,
                            length,
                            error,
                            .module = program_add_module(program, name),
                            program->head.symbols};
    bool good = read_header(&reader) && read_section_headers(&reader) && read_contents(&reader);
    free(reader.sections);
    free(reader.kept);
    return good || fail(error, "%s: %s", name, error->text);
}
