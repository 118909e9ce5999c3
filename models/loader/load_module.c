/* A bound program in a file: magic, version, head, five tables, the pool and a checksum. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "models/loader/formats.h"

enum { MAGIC_SIZE = 8, VERSION = 1, PARTS = 6 };

struct file_head {
    char magic[MAGIC_SIZE];
    uint64_t version;
    struct program_head head;
};

_Static_assert(sizeof(struct file_head) == 64 && sizeof(struct module) == 16 &&
                   sizeof(struct segment) == 12 && sizeof(struct section) == 28 &&
                   sizeof(struct symbol) == 32 && sizeof(struct relocation) == 24,
               "the records of version 1");

static const struct file_head BLANK = {{'M', 'L', 'A', 'B', 'L', 'O', 'A', 'D'}, VERSION, {0}};

struct parts {
    struct {
        void *items;
        uint64_t size;
    } at[PARTS];
};

#define PART(name)                                                                                 \
    { program->name, (uint64_t)program->head.name * sizeof *program->name }

static struct parts parts_of(struct program *program) {
    return (struct parts){{PART(modules), PART(segments), PART(sections), PART(symbols),
                           PART(relocations), PART(pool)}};
}

static uint64_t file_size(struct parts parts) {
    uint64_t size = sizeof(struct file_head) + sizeof(uint64_t);
    for (int i = 0; i < PARTS; i++)
        size += parts.at[i].size;
    return size;
}

uint64_t load_module_checksum(const char *bytes, size_t length) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i + sizeof hash < length; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * UINT64_C(0x100000001b3);
    return hash;
}

char *load_module_write(struct program *program, size_t *length) {
    program_add_text(program, ""); /* so that every name ends inside the pool */
    struct parts parts = parts_of(program);
    struct file_head file = BLANK;
    file.head = program->head;
    *length = (size_t)file_size(parts);
    char *bytes = memcpy(xcalloc(*length, 1), &file, sizeof file), *next = bytes + sizeof file;
    for (int i = 0; i < PARTS; next += parts.at[i++].size)
        if (parts.at[i].size)
            memcpy(next, parts.at[i].items, (size_t)parts.at[i].size);
    uint64_t checksum = load_module_checksum(bytes, *length);
    memcpy(next, &checksum, sizeof checksum);
    return bytes;
}

static void read_parts(struct program *program, const char *next) {
    program->modules = xcalloc(program->head.modules, sizeof *program->modules);
    program->segments = xcalloc(program->head.segments, sizeof *program->segments);
    program->sections = xcalloc(program->head.sections, sizeof *program->sections);
    program->symbols = xcalloc(program->head.symbols, sizeof *program->symbols);
    program->relocations = xcalloc(program->head.relocations, sizeof *program->relocations);
    program->pool = xcalloc(program->pool_room = program->head.pool, 1);
    struct parts parts = parts_of(program);
    for (int i = 0; i < PARTS; next += parts.at[i++].size)
        memcpy(parts.at[i].items, next, (size_t)parts.at[i].size);
}

static bool head_is_sound(const struct program *program) {
    const struct program_head *head = &program->head;
    return head->size && head->size <= PROGRAM_LIMIT && head->size % PAGE == 0 &&
           is_power_of_two(head->align) && head->align >= PAGE && head->align <= MOST_ALIGNMENT &&
           head->scheme < SCHEMES && head->entry < head->symbols && head->pool &&
           !program->pool[head->pool - 1];
}

static bool module_is_sound(const struct program_head *head, const struct module *module) {
    return module->name < head->pool && within(module->offset, module->size, head->size) &&
           (module->kept_by == NONE || module->kept_by < head->symbols);
}

static bool segment_is_sound(const struct program_head *head, const struct segment *segment) {
    return segment->kind < KINDS && segment->offset % PAGE == 0 &&
           within(segment->offset, segment->size, head->size);
}

static bool section_is_sound(const struct program *program, const struct section *section) {
    const struct program_head *head = &program->head;
    if (section->name >= head->pool || section->module >= head->modules || section->kind >= KINDS ||
        (section->bytes != NONE && !within(section->bytes, section->size, head->pool)))
        return false;
    const struct module *module = &program->modules[section->module];
    if (section->kind == KIND_DEFERRED)
        return within((uint64_t)section->offset - module->offset, section->size, module->size);
    return within(section->offset, section->size, head->size);
}

static bool symbol_is_sound(const struct program_head *head, const struct symbol *symbol) {
    return symbol->name < head->pool && symbol->module < head->modules &&
           (symbol->section < head->sections || symbol->section >= COMMON);
}

static bool relocation_is_sound(const struct program *program, const struct relocation *field) {
    const struct relocation_type *type = relocation_type(field->type);
    if (!type || field->section >= program->head.sections || field->symbol >= program->head.symbols)
        return false;
    uint64_t width = field->type == RELOC_COPY ? program->symbols[field->symbol].size : type->width;
    return within(field->offset, width, program->sections[field->section].size);
}

static bool is_sound(const struct program *program) {
    const struct program_head *head = &program->head;
    bool sound = head_is_sound(program);
    uint64_t deferred = 0;
    for (uint32_t i = 0; sound && i < head->modules; i++)
        sound = module_is_sound(head, &program->modules[i]) &&
                (deferred += program->modules[i].size) <= PROGRAM_LIMIT;
    for (uint32_t i = 0; sound && i < head->segments; i++)
        sound = segment_is_sound(head, &program->segments[i]);
    for (uint32_t i = 0; sound && i < head->sections; i++)
        sound = section_is_sound(program, &program->sections[i]);
    for (uint32_t i = 0; sound && i < head->symbols; i++)
        sound = symbol_is_sound(head, &program->symbols[i]);
    for (uint32_t i = 0; sound && i < head->relocations; i++)
        sound = relocation_is_sound(program, &program->relocations[i]);
    return sound;
}

bool is_load_module(const char *bytes, size_t length) {
    return length >= MAGIC_SIZE && memcmp(bytes, BLANK.magic, MAGIC_SIZE) == 0;
}

bool load_module_read(struct program *program, const char *name, const char *bytes, size_t length,
                      struct error *error) {
    struct file_head file = BLANK;
    if (!is_load_module(bytes, length))
        return fail(error, "%s: this is not a load module", name);
    memcpy(&file, bytes, (size_t)min_u64(length, sizeof file));
    if (file.version != VERSION)
        return fail(error, "%s: this load module has version %ju, and this mlab reads version %d",
                    name, (uintmax_t)file.version, VERSION);
    program->head = file.head;
    if (file_size(parts_of(program)) != length)
        return fail(error, "%s: the file is damaged: it is cut short, or too long", name);
    uint64_t checksum = load_module_checksum(bytes, length);
    if (memcmp(bytes + length - sizeof checksum, &checksum, sizeof checksum) != 0)
        return fail(error, "%s: the file is damaged: its checksum is wrong", name);
    read_parts(program, bytes + sizeof file);
    if (!is_sound(program))
        return fail(error, "%s: the file is damaged: its tables do not agree", name);
    for (uint32_t i = 0; i < program->head.symbols; i++)
        if (program->symbols[i].flags & SYMBOL_GLOBAL)
            program_entry(program, symbol_name(program, i), i);
    return true;
}
