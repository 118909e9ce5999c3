/* The loader's readers, on good files and damaged ones. Nothing here runs a loaded program. */
#include <stdlib.h>

#include "base/files.h"
#include "base/home.h"
#include "base/process.h"
#include "memlib.h"
#include "models/loader/bind.h"
#include "models/loader/formats.h"
#include "models/loader/host.h"
#include "models/loader/image.h"
#include "tests/check.h"
#include "tests/mutate.h"

static struct error error;

static void need_host(void) {
    if (!host_open(&error))
        test_skip(error.text);
}

static char *read_or_fail(const char *path, size_t *length) {
    char *bytes = read_file(path, 1 << 20, length, &error);
    CHECKF(bytes, "%s", error.text);
    return bytes;
}

static char *version_1(size_t *length) {
    need_host();
    char *path = home_path("tests/fixtures/load/version1.lm"), *bytes = read_or_fail(path, length);
    free(path);
    return bytes;
}

static char *object_file(size_t *length) {
    static const char SOURCE[] =
        "#include <stdio.h>\n"
        "int common, *pointer = &common; extern int absent __attribute__((weak));\n"
        "int main(void) { return fputs(\"x\", stdout) + (&absent != 0); }\n";
    need_host();
    struct strings words = {0};
    strings_split(&words, getenv("CC") ? getenv("CC") : "cc", " ");
    strings_split(&words, "-c -fcommon a.c", " ");
    struct captured compiler;
    CHECK(write_file("a.c", SOURCE, strlen(SOURCE), &error));
    CHECK(process_capture(&(struct spawn){.argv = words.items}, 60, 4096, &compiler, &error));
    CHECKF(compiler.status == 0, "%s", compiler.output);
    free(compiler.output);
    strings_free(&words);
    return read_or_fail("a.o", length);
}

static bool loads(struct program *program) {
    struct image image;
    bool loaded = image_load(&image, program, 0, &error);
    if (loaded) {
        CHECK(image.base + program->head.size - 1 == (char *)mem_heap_hi());
        char *text;
        size_t length;
        FILE *out = xmemstream(&text, &length);
        image_print(&image, out);
        fclose(out);
        free(text);
    }
    image_free(&image);
    return loaded;
}

static bool module_loads(const char *bytes, size_t length) {
    struct program program = {0};
    error.text[0] = '\0';
    bool good = load_module_read(&program, "m", bytes, length, &error) && loads(&program);
    CHECK(good || error.text[0]);
    program_free(&program);
    return good;
}

/* With a right checksum, damage gets as far as the checks on the tables. */
static bool sealed_module_loads(const char *bytes, size_t length) {
    char *sealed = memcpy(xcalloc(length, 1), bytes, length);
    uint64_t checksum = load_module_checksum(bytes, length);
    if (length >= sizeof checksum)
        memcpy(sealed + length - sizeof checksum, &checksum, sizeof checksum);
    bool good = module_loads(sealed, length);
    free(sealed);
    return good;
}

/* Whatever binds and loads must also make a load module that does. */
static bool object_loads(const char *bytes, size_t length) {
    static unsigned round;
    struct bind_options options = {.scheme = (enum scheme)(round++ % SCHEMES)};
    struct program program = {0};
    error.text[0] = '\0';
    bool good = elf_read(&program, "a.o", bytes, length, &error) &&
                program_bind(&program, &options, &error) && loads(&program);
    CHECK(good || error.text[0]);
    if (good) {
        char *module = load_module_write(&program, &length);
        CHECKF(module_loads(module, length), "%s", error.text);
        free(module);
    }
    program_free(&program);
    return good;
}

/* Most edits of fuzz() move bytes, which the first checks catch. These replace whole fields. */
static void fuzz_fields(const char *sample, size_t length, bool (*parse)(const char *, size_t)) {
    static const uint32_t EDGES[] = {0, 1, 2, 3, 5, 8, 0xfff2, 0x7fffffff, COMMON, IMPORTED, NONE};
    char *bytes = xcalloc(length, 1);
    for (size_t at = 0; at + sizeof *EDGES <= length; at += sizeof *EDGES)
        for (size_t i = 0; i < COUNT_OF(EDGES); i++) {
            memcpy(bytes, sample, length);
            memcpy(bytes + at, &EDGES[i], sizeof *EDGES);
            parse(bytes, length);
        }
    free(bytes);
}

TEST(damaged_object_files_are_loaded_or_refused) {
    size_t length;
    char *bytes = object_file(&length);
    fuzz(bytes, length, 3000, object_loads);
    fuzz_fields(bytes, length, object_loads);
    free(bytes);
}

TEST(damaged_load_modules_are_loaded_or_refused) {
    size_t length;
    char *bytes = version_1(&length);
    fuzz(bytes, length, 3000, sealed_module_loads);
    fuzz_fields(bytes, length, sealed_module_loads);
    free(bytes);
}

TEST(any_changed_byte_or_cut_in_a_load_module_is_noticed) {
    size_t length;
    char *bytes = version_1(&length);
    CHECK(memcmp(bytes, "MLABLOAD\1\0\0\0\0\0\0\0", 16) == 0);
    for (size_t at = 0; at < length; at++) {
        CHECK(!module_loads(bytes, at));
        bytes[at] ^= 4;
        CHECK(!module_loads(bytes, length));
        bytes[at] ^= 4;
    }
    bytes[8] = 2;
    CHECK(!module_loads(bytes, length));
    CHECK_CONTAINS(error.text, "has version 2, and this mlab reads version 1");
    free(bytes);
}

TEST(an_origin_in_use_is_refused_and_left_alone) {
    size_t length;
    char *bytes = version_1(&length), *taken = aligned_alloc(PAGE, PAGE);
    struct program program = {0};
    struct image image;
    CHECK(taken && load_module_read(&program, "m", bytes, length, &error));
    *taken = 'x';
    CHECK(!image_load(&image, &program, (uintptr_t)taken, &error));
    CHECK_CONTAINS(error.text, "overlaps memory in use");
    CHECK_EQ(*taken, 'x');
    image_free(&image);
    program_free(&program);
    free(taken);
    free(bytes);
}
