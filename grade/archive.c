/* Writes a bundle as a zip whose entries are stored, or as a POSIX ustar archive. Every file is
 * dated 1 January 2020, so make finds none from the future, whatever the time zone. */
#include <stdint.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "grade/bundle.h"

enum { UNIX_DATE = 1577836800, DOS_DATE = (2020 - 1980) << 9 | 1 << 5 | 1 };

static bool is_folder(const struct bundled *item) {
    return ends_with(item->name, "/");
}

/* ---- zip ---- */

enum {
    ZIP_LOCAL = 0x04034b50,
    ZIP_CENTRAL = 0x02014b50,
    ZIP_END = 0x06054b50,
    ZIP_LOCAL_SIZE = 30,
    ZIP_CENTRAL_SIZE = 46,
    ZIP_VERSION = 20,
    ZIP_MADE_ON_UNIX = 3 << 8,
    ZIP_UTF8_NAMES = 1 << 11,
    ZIP_TYPE_FILE = 0100000,
    ZIP_TYPE_FOLDER = 040000
};

static uint32_t crc32_of(const struct bundled *item) {
    static uint32_t table[256];
    for (uint32_t byte = 0; !table[255]; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? UINT32_C(0xedb88320) : 0);
    }
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < item->length; i++)
        crc = crc >> 8 ^ table[(crc ^ (unsigned char)item->bytes[i]) & 0xff];
    return ~crc;
}

static void put_little(FILE *out, int bytes, uint64_t value) {
    for (; bytes > 0; bytes--, value >>= 8)
        putc((int)(value & 0xff), out);
}

/* The fields that both of an entry's headers have. */
static void put_shared_fields(FILE *out, const struct bundled *item) {
    put_little(out, 2, ZIP_VERSION);
    put_little(out, 2, ZIP_UTF8_NAMES);
    put_little(out, 4, 0); /* stored; at midnight */
    put_little(out, 2, DOS_DATE);
    put_little(out, 4, crc32_of(item));
    put_little(out, 4, item->length);
    put_little(out, 4, item->length);
    put_little(out, 2, strlen(item->name));
    put_little(out, 2, 0); /* no extra field */
}

static void put_central(FILE *out, const struct bundled *item, uint64_t offset) {
    put_little(out, 4, ZIP_CENTRAL);
    put_little(out, 2, ZIP_MADE_ON_UNIX | ZIP_VERSION);
    put_shared_fields(out, item);
    put_little(out, 8, 0); /* no comment; disk 0; no internal or DOS attributes */
    put_little(out, 2, (is_folder(item) ? ZIP_TYPE_FOLDER : ZIP_TYPE_FILE) | item->mode);
    put_little(out, 4, offset);
    fputs(item->name, out);
}

void write_zip(const struct bundle *bundle, FILE *out) {
    const struct bundled *end = bundle->items + bundle->count;
    for (const struct bundled *item = bundle->items; item < end; item++) {
        put_little(out, 4, ZIP_LOCAL);
        put_shared_fields(out, item);
        fputs(item->name, out);
        fwrite(item->bytes, 1, item->length, out);
    }
    uint64_t offset = 0, central_size = 0;
    for (const struct bundled *item = bundle->items; item < end; item++) {
        put_central(out, item, offset);
        offset += ZIP_LOCAL_SIZE + strlen(item->name) + item->length;
        central_size += ZIP_CENTRAL_SIZE + strlen(item->name);
    }
    put_little(out, 8, ZIP_END); /* and disk 0, twice */
    put_little(out, 2, bundle->count);
    put_little(out, 2, bundle->count);
    put_little(out, 4, central_size);
    put_little(out, 4, offset);
    put_little(out, 2, 0); /* no comment */
}

/* ---- tar ---- */

enum { TAR_BLOCK = 512 };

struct tar_header {
    char name[100], mode[8], user[8], group[8], size[12], date[12], checksum[8];
    char type, link[100], magic[6], version[2], unused[247];
};

_Static_assert(sizeof(struct tar_header) == TAR_BLOCK, "a header fills one block");

/* With leading zeros, and a NUL at the end. */
static void set_octal(char *field, size_t size, uint64_t value) {
    field[--size] = '\0';
    for (; size > 0; value /= 8)
        field[--size] = (char)('0' + value % 8);
}

static void put_tar_header(FILE *out, const struct bundled *item) {
    struct tar_header header = {.user = "0000000",
                                .group = "0000000",
                                .type = is_folder(item) ? '5' : '0',
                                .magic = "ustar",
                                .version = {'0', '0'}};
    snprintf(header.name, sizeof header.name, "%s", item->name);
    set_octal(header.mode, sizeof header.mode, item->mode);
    set_octal(header.size, sizeof header.size, item->length);
    set_octal(header.date, sizeof header.date, UNIX_DATE);
    memset(header.checksum, ' ', sizeof header.checksum);
    uint64_t sum = 0;
    for (size_t i = 0; i < sizeof header; i++)
        sum += ((const unsigned char *)&header)[i];
    set_octal(header.checksum, sizeof header.checksum - 1, sum);
    fwrite(&header, 1, sizeof header, out);
}

bool write_tar(const struct bundle *bundle, FILE *out, struct error *error) {
    static const char ZEROS[2 * TAR_BLOCK];
    for (const struct bundled *item = bundle->items; item < bundle->items + bundle->count; item++) {
        if (strlen(item->name) >= sizeof((struct tar_header){0}.name))
            return fail(error, "the name %s is too long for a tar archive", item->name);
        put_tar_header(out, item);
        fwrite(item->bytes, 1, item->length, out);
        fwrite(ZEROS, 1, (size_t)round_up_u64(item->length, TAR_BLOCK) - item->length, out);
    }
    fwrite(ZEROS, 1, sizeof ZEROS, out);
    return true;
}
