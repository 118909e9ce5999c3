#include "models/loader/bind.h"

#include "base/number.h"

uint32_t bind_add_section(struct program *program, const char *name, enum kind kind) {
    struct section section = {program_add_text(program, name), program->head.modules - 1, kind,
                              .align = 1, .bytes = NONE};
    return program_add_section(program, section);
}

uint32_t bind_reserve(struct section *section, uint64_t size, uint64_t align) {
    uint64_t offset = round_up_u64(section->size, align);
    section->size = (uint32_t)min_u64(offset + min_u64(size, NONE), PROGRAM_LIMIT + 1);
    section->align = (uint32_t)max_u64(section->align, align);
    return (uint32_t)offset;
}

bool program_bind(struct program *program, const struct bind_options *options,
                  struct error *error) {
    program->head.scheme = options->scheme;
    program_add_module(program, "(binder)");
    if (!bind_symbols(program, error))
        return false;
    if (options->scheme != SCHEME_WHOLE) {
        bind_keep_callbacks(program);
        if (!bind_defer(program, error))
            return false;
    }
    return bind_routes(program, error) && bind_layout(program, options, error);
}
