/* Starts the program, and serves it when it calls through a slot that is not linked: finds the
 * function in libc or brings its module in, and links the slot. A module that is overwritten has
 * its slots unlinked. Threads and signal handlers run resident code only (see callbacks.c), so
 * they never come here for a module. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/memory.h"
#include "models/loader/host.h"
#include "models/loader/image.h"

extern char **environ;

struct link {
    uint64_t *slot, unlinked;
};

static struct {
    const struct image *image;
    struct program *program;
    bool verbose;
    struct map copies; /* from an address in libc to that of the copy */
    struct tenant {
        bool present;
        struct link *links;
        size_t link_count;
    } * tenants; /* by module */
} run;

static _Noreturn void stop(const char *what, const char *name) {
    fflush(NULL);
    say("%s %s", what, name);
    _Exit(STATUS_BAD_INPUT);
}

static void evict(uint32_t module) {
    struct tenant *tenant = &run.tenants[module];
    while (tenant->link_count) {
        const struct link *link = &tenant->links[--tenant->link_count];
        *link->slot = link->unlinked;
    }
    tenant->present = false;
    if (run.verbose)
        say("drop %s", module_name(run.program, module));
}

static void protect(uint32_t index, int access) {
    const struct module *module = &run.program->modules[index];
    uint32_t lead = module->offset % PAGE;
    if (mprotect(run.image->base + (module->offset - lead), lead + module->size, access) != 0)
        stop("cannot protect the pages of", module_name(run.program, index));
}

static void bring_in(uint32_t index) {
    const struct module *modules = run.program->modules, *module = &modules[index];
    for (uint32_t i = 0; i < run.program->head.modules; i++)
        if (run.tenants[i].present && modules[i].offset < module->offset + module->size &&
            module->offset < modules[i].offset + modules[i].size)
            evict(i);
    protect(index, PROT_READ | PROT_WRITE);
    memcpy(run.image->base + module->offset, run.image->stores[index], module->size);
    protect(index, PROT_READ | PROT_EXEC);
    run.tenants[index].present = true;
    if (run.verbose)
        say("load %s at %p", module_name(run.program, index),
            (void *)(run.image->base + module->offset));
}

static uint64_t find_in_module(uint32_t symbol, uint64_t *slot) {
    uint32_t module = run.program->symbols[symbol].module;
    struct tenant *tenant = &run.tenants[module];
    if (!tenant->present)
        bring_in(module);
    PUSH(tenant->links, tenant->link_count, (struct link){slot, *slot});
    return run.image->addresses[symbol];
}

static uint64_t find_in_library(const char *name) {
    uint64_t address = host_find(name);
    if (!address)
        stop("the program called the undefined symbol", name);
    if (run.verbose)
        say("link %s", name);
    return address;
}

uint64_t supervisor_enter(uint32_t relocation) {
    int saved = errno;
    const struct relocation *field = &run.program->relocations[relocation];
    uint64_t *slot = (uint64_t *)(uintptr_t)image_field(run.image, field);
    uint64_t target = run.program->symbols[field->symbol].section == IMPORTED
                          ? find_in_library(symbol_name(run.program, field->symbol))
                          : find_in_module(field->symbol, slot);
    *slot = target;
    errno = saved;
    return target;
}

static void make_copies(void) {
    for (uint32_t i = 0; i < run.program->head.relocations; i++) {
        const struct relocation *field = &run.program->relocations[i];
        if (field->type != RELOC_COPY)
            continue;
        uint64_t from = run.image->addresses[field->symbol], to = image_field(run.image, field);
        memcpy((void *)(uintptr_t)to, (void *)(uintptr_t)from,
               (size_t)run.program->symbols[field->symbol].size);
        *map_at(&run.copies, from) = to;
    }
}

/* From now on libc uses the copies, and whatever the program defines in place of its own. */
static uint64_t redirect(const char *name, uint64_t address, bool is_mlab) {
    const uint64_t *copy = map_find(&run.copies, address);
    uint32_t own = is_mlab ? NONE : program_find(run.program, name);
    if (own != NONE && symbol_kind(run.program, own) != KINDS &&
        !(run.program->symbols[own].flags & SYMBOL_HIDDEN))
        return run.image->addresses[own];
    return copy ? *copy : address;
}

typedef void constructor(int argc, char **argv, char **environment);

struct functions {
    constructor **first, **end;
};

/* The layout has put the sections of such a kind side by side, in order. */
static struct functions functions_of(enum kind kind) {
    struct functions list = {0};
    for (uint32_t i = 0; i < run.program->head.sections; i++) {
        const struct section *section = &run.program->sections[i];
        if (section->kind != kind)
            continue;
        constructor **first = (constructor **)(run.image->base + section->offset);
        constructor **end = first + section->size / sizeof *first;
        list.first = list.first && list.first < first ? list.first : first;
        list.end = list.end && list.end > end ? list.end : end;
    }
    return list;
}

static void destruct(void) {
    for (struct functions list = functions_of(KIND_FINI); list.end != list.first;)
        if (*--list.end)
            (*list.end)(0, NULL, NULL);
}

void image_run(const struct image *image, int argc, char **argv, bool verbose,
               struct error *error) {
    run.image = image;
    run.program = image->program;
    run.verbose = verbose;
    run.tenants = xcalloc(run.program->head.modules, sizeof *run.tenants);
    host_reset(argv[0]);
    make_copies();
    if (!host_relink(redirect, error))
        return;
    atexit(destruct);
    errno = 0;
    for (struct functions list = functions_of(KIND_INIT); list.first != list.end; list.first++)
        if (*list.first)
            (*list.first)(argc, argv, environ);
    uintptr_t entry = (uintptr_t)image->addresses[run.program->head.entry];
    exit(((int (*)(int, char **, char **))entry)(argc, argv, environ));
}
