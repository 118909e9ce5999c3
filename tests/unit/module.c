/* The readers of what the compiler makes: preprocessed text, and symbol tables. */
#include <stdlib.h>

#include "base/files.h"
#include "base/home.h"
#include "driver/module/lab.h"
#include "driver/module/symbols.h"
#include "tests/check.h"
#include "tests/mutate.h"

static const char *lab_of(const char *text) {
    return dialect_of(text).lab->name;
}

TEST(our_own_files_are_never_taken_for_older_ones) {
    CHECK_TEXT(lab_of("int mm_init(void) { return MM_ALIGNMENT; }"), "malloclab");
    CHECK_TEXT(lab_of("int mm_init(void) {} const char *mm_checkheap(void) {}"), "malloclab");
    CHECK_TEXT(lab_of("int mm_init(void) {} void *mm_calloc(size_t a, size_t b) {}"), "malloclab");
    CHECK_TEXT(lab_of("int mm_init(void) { puts(\"MM_ALIGNMENT\"); }"), "classic");
}

TEST(a_prototype_defines_nothing) {
    struct dialect dialect =
        dialect_of("void *mm_realloc(void *, size_t); void mm_free(void *p) {}");
    CHECK(dialect.has_free && !dialect.has_realloc);
}

static bool finds_init(const char *text, size_t length) {
    (void)length;
    struct dialect dialect = dialect_of(text);
    CHECK(dialect.lab >= LABS && dialect.lab < LABS + LAB_COUNT);
    return dialect.init != C_ABSENT;
}

TEST(any_text_has_a_dialect) {
    static const char SAMPLE[] =
        "# 1 \"mm.c\"\nteam_t team = {\"a\\\"\", '}'};\n_Bool mm_init(void) "
        "{ return mm_sbrk(0); }\nint mm_checkheap(int v) {}\nmlab_probe mm_malloc";
    fuzz(SAMPLE, strlen(SAMPLE), 20000, finds_init);
}

static bool has_symbols(const char *bytes, size_t length) {
    struct symbols symbols;
    bool ok = symbols_parse(bytes, length, &symbols);
    for (size_t i = 0; i < symbols.count; i++)
        CHECK(strlen(symbols.items[i].name) <= 200);
    ok = ok && symbols.count > 0;
    symbols_free(&symbols);
    return ok;
}

TEST(a_damaged_module_is_refused_or_read_safely) {
    struct error error;
    size_t length;
    char *path = home_path("build/mm.so"), *bytes = read_file(path, 1 << 26, &length, &error);
    CHECKF(bytes, "%s", error.text);
    fuzz(bytes, length, 1500, has_symbols);
    free(bytes);
    free(path);
}
