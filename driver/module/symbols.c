#include "driver/module/symbols.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"

enum { MODULE_LIMIT = 256 << 20 };
enum { SYMBOL_TABLE = 2, WRITABLE = 1, TYPE_OBJECT = 1, TYPE_FUNCTION = 2, TYPE_TLS = 6 };

/* Where the System V ABI puts each field: {offset in 32 bits, size, offset in 64 bits, size}. */
typedef const uint8_t field[4];
static field SECTIONS = {32, 4, 40, 8}, SECTION_SIZE = {46, 2, 58, 2},
             SECTION_COUNT = {48, 2, 60, 2}, SECTION_NAMES = {50, 2, 62, 2};
static field SH_NAME = {0, 4, 0, 4}, SH_TYPE = {4, 4, 4, 4}, SH_FLAGS = {8, 4, 8, 8},
             SH_OFFSET = {16, 4, 24, 8}, SH_SIZE = {20, 4, 32, 8}, SH_LINK = {24, 4, 40, 4};
static field ST_NAME = {0, 4, 0, 4}, ST_VALUE = {4, 4, 8, 8}, ST_SIZE = {8, 4, 16, 8},
             ST_INFO = {12, 1, 4, 1}, ST_SECTION = {14, 2, 6, 2};

struct elf {
    const char *bytes;
    size_t length;
    bool wide, damaged;
};

static uint64_t get(struct elf *elf, uint64_t record, field place) {
    uint64_t at = record + place[elf->wide ? 2 : 0], size = place[elf->wide ? 3 : 1], value = 0;
    elf->damaged |= record > elf->length || at + size > elf->length;
    while (!elf->damaged && size-- > 0)
        value = value << 8 | (uint8_t)elf->bytes[at + size];
    return value;
}

static uint64_t section(struct elf *elf, uint64_t index) {
    return get(elf, 0, SECTIONS) + index * get(elf, 0, SECTION_SIZE);
}

static const char *string(struct elf *elf, uint64_t table, uint64_t index) {
    uint64_t at = get(elf, section(elf, table), SH_OFFSET) + index;
    elf->damaged |= at >= elf->length || !memchr(elf->bytes + at, '\0', elf->length - (size_t)at);
    return elf->damaged ? "" : elf->bytes + at;
}

/* A constant that holds pointers is writable until the loader has filled them in. */
static bool is_writable(struct elf *elf, uint64_t header) {
    const char *name = string(elf, get(elf, 0, SECTION_NAMES), get(elf, header, SH_NAME));
    return get(elf, header, SH_FLAGS) & WRITABLE && !starts_with(name, ".data.rel.ro");
}

static void add_symbol(struct elf *elf, uint64_t record, uint64_t names, struct symbols *symbols) {
    uint64_t type = get(elf, record, ST_INFO) & 15, home = get(elf, record, ST_SECTION);
    if (home == 0 || home >= get(elf, 0, SECTION_COUNT) ||
        (type != TYPE_OBJECT && type != TYPE_FUNCTION && type != TYPE_TLS))
        return;
    struct symbol symbol = {.name =
                                xformat("%.200s", string(elf, names, get(elf, record, ST_NAME))),
                            .address = get(elf, record, ST_VALUE),
                            .size = get(elf, record, ST_SIZE),
                            .kind = type == TYPE_FUNCTION                  ? SYMBOL_FUNCTION
                                    : type == TYPE_TLS                     ? SYMBOL_THREAD_VARIABLE
                                    : is_writable(elf, section(elf, home)) ? SYMBOL_VARIABLE
                                                                           : SYMBOL_CONSTANT};
    PUSH(symbols->items, symbols->count, symbol);
}

bool symbols_parse(const char *bytes, size_t length, struct symbols *symbols) {
    *symbols = (struct symbols){0};
    if (length < 6 || memcmp(bytes, "\177ELF", 4) != 0 || bytes[5] != 1)
        return false;
    struct elf elf = {.bytes = bytes, .length = length, .wide = bytes[4] == 2};
    uint64_t index = 0, count = get(&elf, 0, SECTION_COUNT), entry = elf.wide ? 24 : 16;
    while (index < count && get(&elf, section(&elf, index), SH_TYPE) != SYMBOL_TABLE)
        index++;
    elf.damaged |= index == count;
    uint64_t table = section(&elf, index), start = get(&elf, table, SH_OFFSET);
    for (uint64_t at = 0; !elf.damaged && at < get(&elf, table, SH_SIZE); at += entry)
        add_symbol(&elf, start + at, get(&elf, table, SH_LINK), symbols);
    if (elf.damaged)
        symbols_free(symbols);
    return !elf.damaged;
}

bool symbols_read(const char *path, struct symbols *symbols, struct error *error) {
    size_t length;
    char *bytes = read_file(path, MODULE_LIMIT, &length, error);
    bool ok = bytes && (symbols_parse(bytes, length, symbols) ||
                        fail(error, "%s has no symbol table that can be read; run make", path));
    free(bytes);
    return ok;
}

void symbols_free(struct symbols *symbols) {
    for (size_t i = 0; i < symbols->count; i++)
        free(symbols->items[i].name);
    free(symbols->items);
    *symbols = (struct symbols){0};
}

/* The names let off are small, so a large table gains nothing by borrowing one. */
bool symbol_is_users_variable(const struct symbol *symbol) {
    bool let_off = (strcmp(symbol->name, "team") == 0 && symbol->size <= 64) ||
                   (starts_with(symbol->name, "completed.") && symbol->size == 1) ||
                   (strstr(symbol->name, "mlab_sound") && symbol->size == sizeof(int));
    return (symbol->kind == SYMBOL_VARIABLE || symbol->kind == SYMBOL_THREAD_VARIABLE) &&
           symbol->size > 0 && !let_off;
}
