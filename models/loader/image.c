/* The loader proper. The pages are writable while it fills them, and executable only after. */
#include "models/loader/image.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/memory.h"
#include "base/number.h"
#include "memlib.h"
#include "models/loader/host.h"

/* Code that is not position-independent keeps addresses in 32 bits. */
static bool needs_low_addresses(const struct program *program) {
    for (uint32_t i = 0; i < program->head.relocations; i++) {
        const struct relocation_type *type = relocation_type(program->relocations[i].type);
        if (type->width == 4 && !type->relative)
            return true;
    }
    return false;
}

static bool check_origin(const struct program_head *head, uint64_t origin, struct error *error) {
    if (head->origin && origin != head->origin)
        return fail(error, "this load module is absolute: it runs only at 0x%" PRIx64,
                    head->origin);
    return origin % head->align == 0 ||
           fail(error, "0x%" PRIx64 " is not a multiple of the program's alignment, 0x%x", origin,
                head->align);
}

static bool allocate(struct image *image, uint64_t origin, struct error *error) {
    const struct program_head *head = &image->program->head;
    image->page_bytes = (size_t)head->size + (origin ? 0 : head->align - PAGE);
    image->pages = host_map(origin, image->page_bytes, needs_low_addresses(image->program));
    if (!image->pages && errno == EEXIST)
        return fail(error, "0x%" PRIx64 " to 0x%" PRIx64 " overlaps memory in use, or is reserved",
                    origin, origin + head->size);
    if (!image->pages)
        return fail_errno(error, "there is no room for the program");
    mem_init_over(image->pages, image->page_bytes);
    uintptr_t start = (uintptr_t)mem_heap_lo();
    mem_sbrk((intptr_t)(round_up_u64(start, head->align) - start));
    image->base = mem_sbrk((intptr_t)head->size);
    return true;
}

/* Where a section's bytes are while they are being loaded. */
static char *bytes_of(const struct image *image, const struct section *section) {
    if (section->kind != KIND_DEFERRED)
        return image->base + section->offset;
    uint32_t start = image->program->modules[section->module].offset;
    return image->stores[section->module] + (section->offset - start);
}

static void fill(struct image *image) {
    const struct program *program = image->program;
    image->stores = xcalloc(program->head.modules, sizeof *image->stores);
    for (uint32_t i = 0; i < program->head.modules; i++)
        image->stores[i] = xcalloc(program->modules[i].size, 1);
    for (uint32_t i = 0; i < program->head.sections; i++) {
        const struct section *section = &program->sections[i];
        if (section->bytes != NONE)
            memcpy(bytes_of(image, section), program->pool + section->bytes, section->size);
    }
}

static bool locate(struct image *image, uint32_t index, struct error *error) {
    const struct program *program = image->program;
    const struct symbol *symbol = &program->symbols[index];
    uint64_t *address = &image->addresses[index];
    if (symbol->section < program->head.sections)
        *address = (uintptr_t)image->base + program->sections[symbol->section].offset;
    if (symbol->section != IMPORTED)
        *address += symbol->value;
    else if ((symbol->flags & (SYMBOL_GLOBAL | SYMBOL_LATE)) == SYMBOL_GLOBAL)
        return (*address = host_find(symbol_name(program, index))) != 0 ||
               fail(error, "undefined symbol %s: this system's libraries lack it",
                    symbol_name(program, index));
    return true;
}

uint64_t image_field(const struct image *image, const struct relocation *field) {
    return (uintptr_t)image->base + image->program->sections[field->section].offset + field->offset;
}

uint64_t image_value(const struct image *image, const struct relocation *field) {
    uint64_t target = image->addresses[field->symbol] + field->addend;
    return relocation_type(field->type)->relative ? target - image_field(image, field) : target;
}

bool image_waits(const struct image *image, const struct relocation *field) {
    return field->type == RELOC_JUMP_SLOT &&
           (image->program->symbols[field->symbol].flags & SYMBOL_LATE ||
            symbol_kind(image->program, field->symbol) == KIND_DEFERRED);
}

static bool check_copy(const struct program *program, uint32_t symbol, struct error *error) {
    return host_describe(symbol_name(program, symbol)).size == program->symbols[symbol].size ||
           fail(error, "%s has another size in this system's libraries; bind the program again",
                symbol_name(program, symbol));
}

static bool relocate(const struct image *image, const struct relocation *field,
                     struct error *error) {
    const struct program *program = image->program;
    const struct section *section = &program->sections[field->section];
    const struct relocation_type *type = relocation_type(field->type);
    uint64_t value = image_value(image, field);
    if (field->type == RELOC_COPY) /* it is made as the program starts */
        return check_copy(program, field->symbol, error);
    if (type->width == 4 && value + (type->zero_extended ? 0 : PROGRAM_LIMIT) > UINT32_MAX)
        return fail(error, "%s: %s cannot reach %s at 0x%" PRIx64 "; %s",
                    module_name(program, section->module), type->name,
                    symbol_name(program, field->symbol), image->addresses[field->symbol],
                    type->relative ? "compile with -fPIC"
                                   : "load it below 2 GiB, or compile with -fPIC");
    if (!image_waits(image, field))
        memcpy(bytes_of(image, section) + field->offset, &value, type->width);
    return true;
}

/* Deferred code has no access until the supervisor brings it in. */
static bool protect(const struct image *image, struct error *error) {
    const struct program *program = image->program;
    bool good = mprotect(image->pages, image->page_bytes, PROT_NONE) == 0;
    for (uint32_t i = 0; good && i < program->head.segments; i++) {
        const struct segment *segment = &program->segments[i];
        int access = segment->kind == KIND_CODE   ? PROT_READ | PROT_EXEC
                     : segment->kind >= KIND_DATA ? PROT_READ | PROT_WRITE
                                                  : PROT_READ;
        if (segment->kind != KIND_DEFERRED)
            good = mprotect(image->base + segment->offset, segment->size, access) == 0;
    }
    return good || fail_errno(error, "cannot protect the program's pages");
}

bool image_load(struct image *image, struct program *program, uint64_t origin,
                struct error *error) {
    *image = (struct image){program, .addresses = xcalloc(program->head.symbols, sizeof(uint64_t))};
    origin = origin ? origin : program->head.origin;
    bool good = check_origin(&program->head, origin, error) && allocate(image, origin, error);
    if (good)
        fill(image);
    for (uint32_t i = 0; good && i < program->head.symbols; i++)
        good = locate(image, i, error);
    for (uint32_t i = 0; good && i < program->head.relocations; i++)
        good = relocate(image, &program->relocations[i], error);
    return good && protect(image, error);
}

void image_free(struct image *image) {
    for (uint32_t i = 0; image->stores && i < image->program->head.modules; i++)
        free(image->stores[i]);
    free(image->stores);
    free(image->addresses);
    if (image->pages) {
        mem_deinit();
        munmap(image->pages, image->page_bytes);
    }
    *image = (struct image){0};
}
