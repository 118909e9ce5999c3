/* The files that the loader reads and writes. The readers trust nothing in them. After a failure
 * the program is good only for program_free. */
#ifndef MODELS_LOADER_FORMATS_H
#define MODELS_LOADER_FORMATS_H

#include "models/loader/program.h"

/* Adds an x86-64 ELF object file as one more module. */
bool elf_read(struct program *program, const char *name, const char *bytes, size_t length,
              struct error *error);

/* A load module is a bound program in a file: see docs/load.md. */
bool is_load_module(const char *bytes, size_t length);
bool load_module_read(struct program *program, const char *name, const char *bytes, size_t length,
                      struct error *error);
char *load_module_write(struct program *program, size_t *length); /* to be freed */

/* What the last 8 bytes of a load module say of those before them: 64-bit FNV-1a. */
uint64_t load_module_checksum(const char *bytes, size_t length);

#endif
