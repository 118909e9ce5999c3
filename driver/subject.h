/* An allocator under test, and the modules that a worker loads to run it. */
#ifndef DRIVER_SUBJECT_H
#define DRIVER_SUBJECT_H

#include "base/error.h"
#include "base/memory.h"
#include "driver/module/compiler.h"
#include "driver/module/lab.h"
#include "driver/module/symbols.h"
#include "driver/protocol.h"

struct subject {
    char *name; /* in reports */
    enum subject_kind kind;
    char *path;  /* of a file's source or of a library */
    bool is_mm;  /* the lab's own mm.c */
    bool m32;    /* of a file */
    bool unseen; /* it is run only for the driver's own ends, as libc is to set speeds against */

    /* The rest is set by subject_open. */
    const struct lab *lab;      /* NULL without a model heap */
    struct symbols symbols;     /* of a file's plain module */
    struct strings environment; /* for its workers */
    struct {
        char *path, *why_not; /* both NULL until it is asked for */
    } modules[BUILD_KINDS];
    uint64_t printed; /* bytes of output shown so far */
    bool has_hung;
};

struct subjects {
    struct subject *items;
    size_t count;
};

/* Adds each of "A,B", as --alloc takes them: mm, libc, a built-in, or all. */
bool subjects_add_named(struct subjects *subjects, const char *names, struct error *error);
bool subjects_add_file(struct subjects *subjects, const char *path, struct error *error);
bool subjects_add_library(struct subjects *subjects, const char *path, struct error *error);
void subjects_add_floor(struct subjects *subjects);
void subjects_free(struct subjects *subjects);

/* Readies it to run, which compiles a file. Call it once, before anything below. */
enum compiled subject_open(struct subject *subject, struct error *error);

/* What a worker loads for this build, which is made when first asked for. NULL if there is none. */
const char *subject_module(struct subject *subject, enum build build, struct error *error);

static inline bool subject_has_heap(const struct subject *subject) {
    return subject->kind == SUBJECT_FILE || subject->kind == SUBJECT_BUILTIN;
}

void subject_free(struct subject *subject);

#endif
