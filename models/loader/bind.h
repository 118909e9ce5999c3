/* Binding: all that can be settled before the program has an address. */
#ifndef MODELS_LOADER_BIND_H
#define MODELS_LOADER_BIND_H

#include "models/loader/program.h"

struct bind_options {
    enum scheme scheme;
    uint64_t *origins; /* none, or one for the program, or one for each module */
    size_t origin_count;
};

/* Needs host_open. After a failure the program is good only for program_free. */
bool program_bind(struct program *program, const struct bind_options *options, struct error *error);

/* ---- Its steps, in order. What the binder makes belongs to a last module of its own. ---- */

/* Picks one symbol for each global name, and points the relocations at it. */
bool bind_symbols(struct program *program, struct error *error);

/* Sets `kept_by` in each module whose code a function pointer can lead to. */
void bind_keep_callbacks(struct program *program);

/* Defers the code of the other modules, and gives it offsets from the start of its segment. */
bool bind_defer(struct program *program, struct error *error);

/* Adds the stubs, address slots and copies by which code reaches what is far away or absent. */
bool bind_routes(struct program *program, struct error *error);

/* Gathers the sections into segments, and gives them their offsets. */
bool bind_layout(struct program *program, const struct bind_options *options, struct error *error);

/* Adds an empty section to the binder's module. */
uint32_t bind_add_section(struct program *program, const char *name, enum kind kind);

/* Adds room to a section, and returns its offset there. bind_layout refuses an overfull one. */
uint32_t bind_reserve(struct section *section, uint64_t size, uint64_t align);

#endif
