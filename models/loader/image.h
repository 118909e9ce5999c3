/* A bound program in the lab's heap. There is one heap, so there is one image at a time. */
#ifndef MODELS_LOADER_IMAGE_H
#define MODELS_LOADER_IMAGE_H

#include <stdio.h>

#include "models/loader/program.h"

struct image {
    struct program *program;
    char *base;
    uint64_t *addresses; /* by symbol; 0 for an import that waits for its first call */
    char **stores;       /* by module: its deferred code, relocated and ready to be brought in */
    void *pages;
    size_t page_bytes;
};

/* Allocates, loads, relocates and protects. An `origin` of 0 leaves the address to the program,
 * or else to the system. Call image_free either way. */
bool image_load(struct image *image, struct program *program, uint64_t origin, struct error *error);
void image_free(struct image *image);

/* Runs the constructors and main, and exits as the program does. Returns only if it cannot start.
 * If `verbose`, the supervisor says on stderr what it does. */
void image_run(const struct image *image, int argc, char **argv, bool verbose, struct error *error);

/* The map: segments, overlays, the external symbol dictionary and each relocation. */
void image_print(const struct image *image, FILE *out);
void image_json(const struct image *image, FILE *out);

uint64_t image_field(const struct image *image, const struct relocation *field); /* its address */
uint64_t image_value(const struct image *image, const struct relocation *field); /* what it gets */

/* Whether a relocation is left to the supervisor. */
bool image_waits(const struct image *image, const struct relocation *field);

#endif
