/* The symbol table of a module: its functions and its writable globals. */
#ifndef DRIVER_MODULE_SYMBOLS_H
#define DRIVER_MODULE_SYMBOLS_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum symbol_kind { SYMBOL_FUNCTION, SYMBOL_VARIABLE, SYMBOL_THREAD_VARIABLE, SYMBOL_CONSTANT };

struct symbol {
    char *name;
    uint64_t address, size;
    enum symbol_kind kind;
};

struct symbols {
    struct symbol *items;
    size_t count;
};

/* Takes a little-endian ELF file of 32 or 64 bits. On failure there is nothing to free. */
bool symbols_parse(const char *bytes, size_t length, struct symbols *symbols);
bool symbols_read(const char *path, struct symbols *symbols, struct error *error);
void symbols_free(struct symbols *symbols);

/* Whether it is a variable of the user's, not of the toolchain's or the glue's. */
bool symbol_is_users_variable(const struct symbol *symbol);

#endif
