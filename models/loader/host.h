/* All that the loader needs of x86-64 Linux and glibc. Elsewhere host_open says what is missing,
 * and nothing else here may be called. */
#ifndef MODELS_LOADER_HOST_H
#define MODELS_LOADER_HOST_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

#if defined(__x86_64__) && defined(__LP64__) && defined(__linux__) && defined(__GLIBC__)
#define HOST_SUPPORTED 1
#else
#define HOST_SUPPORTED 0
#endif

/* The name under which host_find knows the way into the supervisor. */
#define HOST_GATE "(supervisor)"

struct host_symbol {
    uint64_t address; /* 0 if there is none */
    bool is_variable;
    uint64_t size; /* of a variable */
};

bool host_open(struct error *error);

/* A name in libc, libm or libgcc. */
uint64_t host_find(const char *name);
struct host_symbol host_describe(const char *name);

/* Writable pages at `address`, or else anywhere, or if `low` below 2 GiB. NULL with errno set. */
void *host_map(uint64_t address, size_t size, bool low);

/* Given a name that a library uses, and the address that it has for it, returns the one to use. */
typedef uint64_t host_redirect(const char *name, uint64_t address, bool is_mlab);

/* Relinks the libraries that are loaded already, as if the program had been there before them. */
bool host_relink(host_redirect *redirect, struct error *error);

/* Undoes what mlab has done to libc's state, for a program of this name. */
void host_reset(char *name);

/* The gate calls this with the number that a stub pushed, and jumps to the address returned. */
uint64_t supervisor_enter(uint32_t relocation);

#endif
