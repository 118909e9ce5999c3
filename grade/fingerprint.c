#include "grade/fingerprint.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/home.h"
#include "base/rng.h"
#include "base/text.h"
#include "driver/module/module.h"

enum { LARGEST_FILE = 64 << 20, MOST_INCLUDED = 200 };

uint64_t fingerprint_text(uint64_t hash, const char *text) {
    return hash_bytes(hash, text, strlen(text) + 1);
}

/* Returns the text, or NULL. */
static char *fold_file(uint64_t *hash, const char *path, size_t limit) {
    size_t length;
    char *bytes = is_file(path) ? read_file(path, limit, &length, &(struct error){{0}}) : NULL;
    *hash = bytes ? hash_bytes(mix64(*hash + length), bytes, length + 1) : mix64(~*hash);
    return bytes;
}

uint64_t fingerprint_file(uint64_t hash, const char *path) {
    free(fold_file(&hash, path, LARGEST_FILE));
    return hash;
}

uint64_t fingerprint_suite(uint64_t hash, const struct suite *suite) {
    for (const struct trace *trace = suite->traces; trace < suite->traces + suite->count; trace++) {
        hash = mix64(hash + trace->op_count);
        for (uint32_t i = 0; i < trace->op_count; i++) {
            const struct op *op = &trace->ops[i];
            hash = mix64(mix64(mix64(mix64(hash + op->size) + op->block) + op->kind) +
                         trace->lines[i]);
        }
    }
    return hash;
}

/* ---- Tools ---- */

static bool fold_compiler(uint64_t *hash, struct error *error) {
    struct strings command = {0};
    char *version;
    compiler_command(&command);
    strings_add(&command, "--version");
    bool ok = compiler_run(&command, &version, error) == COMPILED;
    if (!ok && version)
        error_set(error, "the C compiler, %s, does not work", command.items[0]);
    for (size_t i = 0; ok && i < command.count; i++)
        *hash = fingerprint_text(*hash, command.items[i]);
    *hash = fingerprint_text(*hash, ok ? version : "");
    free(version);
    strings_free(&command);
    return ok;
}

bool fingerprint_tools(uint64_t *hash, struct error *error) {
    static const char *const PARTS[] = {"mdriver",
                                        "build/worker",
                                        "build/worker32",
                                        "mm.h",
                                        "memlib.h",
                                        "driver/module/include/mm.h",
                                        "driver/module/include/memlib.h",
                                        "driver/module/include/glue.c"};
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        char *path = home_path(PARTS[i]);
        *hash = fingerprint_file(*hash, path);
        free(path);
    }
    const char *flags = getenv("MM_CFLAGS");
    *hash = fingerprint_text(*hash, flags ? flags : "\n");
    return fold_compiler(hash, error);
}

/* ---- Sources ---- */

/* Adds the file that `name` means beside `neighbour`, if there is one and it is new. */
static void add_beside(struct strings *files, const char *neighbour, const char *name) {
    char *folder = path_directory(neighbour);
    char *path = name[0] == '/' ? xstrdup(name) : path_join(folder, name);
    bool wanted = is_file(path) && files->count <= MOST_INCLUDED;
    for (size_t i = 0; wanted && i < files->count; i++)
        wanted = !is_same_file(files->items[i], path);
    if (wanted)
        strings_add(files, "%s", path);
    free(path);
    free(folder);
}

/* Returns false if an #include names no file outright. */
static bool add_included(struct strings *files, size_t index, const char *text) {
    bool plain = true;
    for (const char *at = text; (at = strchr(at, '#'));) {
        at += 1 + strspn(at + 1, " \t");
        if (!starts_with(at, "include"))
            continue;
        at += strlen("include");
        at += strspn(at, " \t");
        plain &= *at == '"' || *at == '<';
        if (*at != '"' && !starts_with(at, "</"))
            continue;
        char *name = xformat("%.*s", (int)strcspn(at + 1, "\">\n"), at + 1);
        add_beside(files, files->items[index], name);
        add_beside(files, files->items[0], name);
        free(name);
    }
    return plain;
}

bool fingerprint_source(uint64_t *hash, const char *source) {
    struct strings files = {0};
    strings_add(&files, "%s", source);
    add_beside(&files, source, "mm.h");
    bool whole = true;
    for (size_t i = 0; i < files.count && whole; i++) {
        *hash = fingerprint_text(*hash, files.items[i]);
        char *text = fold_file(hash, files.items[i], SOURCE_LIMIT);
        whole = text && add_included(&files, i, text) && files.count <= MOST_INCLUDED;
        free(text);
    }
    strings_free(&files);
    return whole;
}
