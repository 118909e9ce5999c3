/* Makes a module of a user's allocator, for `make` and for --mm alike.
 *
 * The file's own names stay inside the module, so they cannot clash with the driver's. */
#ifndef DRIVER_MODULE_MODULE_H
#define DRIVER_MODULE_MODULE_H

#include "driver/module/compiler.h"

enum { SOURCE_LIMIT = 4 << 20 };

struct order {
    const char *source;
    enum build build;
    bool m32;
    bool aloud; /* show warnings and errors on stderr */
};

/* $MM_CFLAGS adds options. */
enum compiled module_compile(struct order order, const char *output, struct error *error);

#endif
