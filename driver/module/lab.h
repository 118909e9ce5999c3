/* Which lab a file was written for, and what that lab asks of it. */
#ifndef DRIVER_MODULE_LAB_H
#define DRIVER_MODULE_LAB_H

#include <stdbool.h>

/* Each level of contract includes those before it. */
enum contract_level {
    CONTRACT_CLASSIC, /* realloc of a live block, and a second mm_init */
    CONTRACT_NULLS,   /* free(NULL), realloc(NULL, n) and realloc(p, 0) */
    CONTRACT_WHOLE,   /* size 0, sizes that overflow, calloc, and a refusal from mem_sbrk */
};

struct lab {
    const char *name, *title;
    unsigned alignment, heap_mib;
    enum contract_level contract;
};

enum { LAB_OURS, LAB_CLASSIC, LAB_2013, LAB_2019, LAB_PENN_STATE, LAB_COUNT };
extern const struct lab LABS[LAB_COUNT];

enum c_type { C_ABSENT, C_VOID, C_INT, C_BOOL, C_TEXT, C_OTHER };

/* What a file defines, and so its lab. */
struct dialect {
    const struct lab *lab;
    enum c_type init, check, check_parameter;
    bool has_malloc, has_free, has_realloc, has_calloc, has_team;
};

/* The text that the preprocessor is given after the file. */
#define DIALECT_PROBE "\nmlab_probe malloc\n"

/* Works it out from the preprocessor's output, so that macros and comments cannot mislead. */
struct dialect dialect_of(const char *preprocessed);

#endif
