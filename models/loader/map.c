/* The map of an image. Each table is written once, as rows of cells that become text or JSON. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/json_write.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "models/loader/image.h"

enum { MOST_COLUMNS = 7 };

struct sheet {
    const struct image *image;
    const struct program *program;
    FILE *out;
    struct json_writer *json; /* NULL for text */
    const struct column *columns, *next;
};

struct column {
    const char *name;
    int width; /* negative to align left; the last of a table has 0 */
};

static void put_padded(struct sheet *sheet, const char *text) {
    int width = sheet->next->width, gap = abs(width) - (int)visible_width(text);
    fprintf(sheet->out, "  %*s", width > 0 && gap > 0 ? gap : 0, "");
    put_visible(sheet->out, text);
    fprintf(sheet->out, "%*s%s", width < 0 && gap > 0 ? gap : 0, "", width ? "" : "\n");
}

/* Puts the next cell. In JSON it is `number` if that is not NULL; a NULL text is null. */
static void put_cell(struct sheet *sheet, const char *text, const int64_t *number) {
    if (sheet->json && sheet->next == sheet->columns)
        json_begin_object(sheet->json, NULL);
    if (!sheet->json)
        put_padded(sheet, text ? text : "-");
    else if (number)
        json_put_integer(sheet->json, sheet->next->name, *number);
    else
        json_put_string(sheet->json, sheet->next->name, text);
    if (sheet->json && !sheet->next->width)
        json_end_object(sheet->json);
    sheet->next = sheet->next->width ? sheet->next + 1 : sheet->columns;
}

static void put_text(struct sheet *sheet, const char *text) {
    put_cell(sheet, text, NULL);
}

static void put_number(struct sheet *sheet, uint64_t bits) {
    int64_t number = (int64_t)bits;
    char text[32];
    snprintf(text, sizeof text, "%" PRId64, number);
    put_cell(sheet, text, &number);
}

static void put_address(struct sheet *sheet, uint64_t address, bool known) {
    int64_t number = (int64_t)address;
    char text[32];
    snprintf(text, sizeof text, "%s0x%" PRIx64, number < 0 ? "-" : "",
             number < 0 ? -address : address);
    put_cell(sheet, known ? text : NULL, known ? &number : NULL);
}

static void put_extent(struct sheet *sheet, uint32_t offset, uint32_t size) {
    put_address(sheet, (uintptr_t)sheet->image->base + offset, true);
    put_number(sheet, size);
}

static const char *kind_name(uint32_t kind) {
    static const char *const NAMES[KINDS + 1] = {"code",         "deferred code", "constants",
                                                 "constructors", "destructors",   "data",
                                                 "zeros",        "absolute"};
    return NAMES[kind];
}

static void put_segment(struct sheet *sheet, uint32_t index) {
    const struct segment *segment = &sheet->program->segments[index];
    put_extent(sheet, segment->offset, segment->size);
    put_text(sheet, segment->kind < KIND_CONST ? "r-x" : segment->kind < KIND_DATA ? "r--" : "rw-");
    put_text(sheet, kind_name(segment->kind));
}

static void put_section(struct sheet *sheet, uint32_t index) {
    const struct section *section = &sheet->program->sections[index];
    if (!section->size)
        return;
    put_extent(sheet, section->offset, section->size);
    put_text(sheet, module_name(sheet->program, section->module));
    put_text(sheet, text_at(sheet->program, section->name));
}

static void put_overlay(struct sheet *sheet, uint32_t index) {
    const struct module *module = &sheet->program->modules[index];
    if (!module->size)
        return;
    put_extent(sheet, module->offset, module->size);
    put_text(sheet, module_name(sheet->program, index));
}

static void put_resident(struct sheet *sheet, uint32_t index) {
    uint32_t cause = sheet->program->modules[index].kept_by;
    if (cause == NONE)
        return;
    put_text(sheet, module_name(sheet->program, index));
    put_text(sheet, symbol_name(sheet->program, cause));
}

static void put_symbol(struct sheet *sheet, uint32_t index) {
    const struct symbol *symbol = &sheet->program->symbols[index];
    bool imported = symbol->section == IMPORTED;
    if (!(symbol->flags & SYMBOL_GLOBAL) || symbol->section == NONE)
        return;
    put_address(sheet, sheet->image->addresses[index], !(symbol->flags & SYMBOL_LATE));
    put_text(sheet, imported ? "import" : kind_name(symbol_kind(sheet->program, index)));
    put_text(sheet, symbol->flags & SYMBOL_WEAK ? "weak" : "global");
    put_text(sheet, imported ? NULL : module_name(sheet->program, symbol->module));
    put_text(sheet, symbol_name(sheet->program, index));
}

static void put_relocation(struct sheet *sheet, uint32_t index) {
    const struct relocation *field = &sheet->program->relocations[index];
    put_address(sheet, image_field(sheet->image, field), true);
    put_text(sheet, module_name(sheet->program, sheet->program->sections[field->section].module));
    put_text(sheet, relocation_type(field->type)->name);
    put_address(sheet, image_value(sheet->image, field), !image_waits(sheet->image, field));
    put_number(sheet, field->addend);
    put_text(sheet, symbol_name(sheet->program, field->symbol));
}

struct table {
    const char *key, *title;
    void (*put_row)(struct sheet *sheet, uint32_t index);
    uint32_t rows;
    struct column columns[MOST_COLUMNS];
};

static void put_table(struct sheet *sheet, const struct table *table) {
    sheet->next = sheet->columns = table->columns;
    if (sheet->json) {
        json_begin_array(sheet->json, table->key);
    } else if (table->rows) {
        fprintf(sheet->out, "%s\n", table->title);
        for (const struct column *column = table->columns; column->name; column++)
            put_text(sheet, column->name);
    }
    for (uint32_t i = 0; i < table->rows; i++)
        table->put_row(sheet, i);
    if (sheet->json)
        json_end_array(sheet->json);
    else if (table->rows)
        fputc('\n', sheet->out);
}

static void put_tables(struct sheet *sheet) {
    const struct program_head *head = &sheet->program->head;
    const struct column address = {"address", 14}, size = {"size", 8}, module = {"module", -12};
    uint32_t deferred = 0, kept = 0;
    for (uint32_t i = 0; i < head->modules; i++) {
        deferred = sheet->program->modules[i].size ? i + 1 : deferred;
        kept = sheet->program->modules[i].kept_by != NONE ? i + 1 : kept;
    }
    const struct table tables[] = {
        {"segments",
         "Segments",
         put_segment,
         head->segments,
         {address, size, {"access", -6}, {"kind", 0}}},
        {"sections", "Sections", put_section, head->sections, {address, size, module, {"name", 0}}},
        {"deferred",
         "Code that is loaded when it is called",
         put_overlay,
         deferred,
         {address, size, {"module", 0}}},
        {"resident",
         "Code that stays resident, since a pointer can lead to it",
         put_resident,
         kept,
         {module, {"pointer_to", 0}}},
        {"symbols",
         "External symbol dictionary",
         put_symbol,
         head->symbols,
         {address, {"kind", -13}, {"binding", -7}, module, {"name", 0}}},
        {"relocations",
         "Relocations",
         put_relocation,
         head->relocations,
         {address, module, {"type", -22}, {"value", 14}, {"addend", 6}, {"symbol", 0}}}};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        put_table(sheet, &tables[i]);
}

struct code_sizes {
    uint64_t total, room; /* of the modules' code, and of the memory that it runs in */
};

static struct code_sizes code_sizes(const struct program *program) {
    struct code_sizes code = {0};
    for (uint32_t i = 0; i < program->head.sections; i++)
        if (program->sections[i].kind == KIND_CODE &&
            program->sections[i].module != program->head.modules - 1)
            code.total += program->sections[i].size;
    code.room = code.total;
    for (uint32_t i = 0; i < program->head.modules; i++)
        code.total += program->modules[i].size;
    for (uint32_t i = 0; i < program->head.segments; i++)
        if (program->segments[i].kind == KIND_DEFERRED)
            code.room += program->segments[i].size;
    return code;
}

void image_print(const struct image *image, FILE *out) {
    struct code_sizes code = code_sizes(image->program);
    fprintf(out, "The program takes %s of the heap, at %p.",
            bytes_text(image->program->head.size).text, (void *)image->base);
    if (image->program->head.scheme == SCHEME_OVERLAY)
        fprintf(out, " Its %s of code run in %s.", bytes_text(code.total).text,
                bytes_text(code.room).text);
    fputs("\n\n", out);
    put_tables(&(struct sheet){image, image->program, .out = out});
}

void image_json(const struct image *image, FILE *out) {
    static const char *const NAMES[SCHEMES] = {"whole", "lazy", "overlay"};
    const struct program_head *head = &image->program->head;
    struct code_sizes code = code_sizes(image->program);
    struct json_writer json = {.out = out, .indented = 2};
    json_begin_object(&json, NULL);
    json_put_count(&json, "format", 1);
    json_put_string(&json, "scheme", NAMES[head->scheme]);
    json_put_count(&json, "base", (uintptr_t)image->base);
    json_put_count(&json, "size", head->size);
    json_put_count(&json, "entry", image->addresses[head->entry]);
    json_put_count(&json, "code_bytes", code.total);
    json_put_count(&json, "code_room", code.room);
    put_tables(&(struct sheet){image, image->program, .json = &json});
    json_end_object(&json);
}
