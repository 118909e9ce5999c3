#include "allocators/registry/registry.h"

#include <string.h>
#include <strings.h>

static const struct allocator *const TABLES[] = {
#define ALLOCATOR_FILE(name) name##_allocators,
#include "build/gen/allocators.h"
    NULL,
};

const struct allocator *builtin_at(size_t index) {
    for (const struct allocator *const *table = TABLES; *table; table++)
        for (const struct allocator *entry = *table; entry->name; entry++)
            if (index-- == 0)
                return entry;
    return NULL;
}

/* The one symbol that the worker looks up in the module of built-ins. */
__attribute__((visibility("default"))) const struct allocator *builtin_named(const char *name) {
    size_t length = strlen(name);
    const struct allocator *entry;
    for (size_t i = 0; (entry = builtin_at(i)); i++)
        if (strncasecmp(entry->name, name, length) == 0 && strchr(":", entry->name[length]))
            break;
    return entry;
}
