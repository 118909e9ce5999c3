/* Reads references from text. Each line says by its shape which form it has:
 *
 *   0x1000, 4096 8192     reads
 *   W 0x1000              one read (R), write (W) or fetch (X); the letter may come last
 *    S 1ffefffd68,8       lackey's I, L, S or M, with a hexadecimal address and a size
 */
#include "models/vm/stream.h"

enum { LARGEST_ACCESS = 1 << 16 };

static const char EXPECTED[] = "expected addresses, R, W or X with one address, or a line of "
                               "lackey's; a trace needs --alloc or a name that ends in .rep";

struct cursor {
    const char *at;
    const struct vm_config *config;
    struct vm_notation notation;
};

/* A character's class: for a digit its value plus 1, and 0 for anything not named here. */
enum { GAP = 17, END };
/* clang-format off */
static const uint8_t CLASS[256] = {
    ['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
    ['A'] = 11, 12, 13, 14, 15, 16,
    ['a'] = 11, 12, 13, 14, 15, 16,
    [' '] = GAP, ['\t'] = GAP, [','] = GAP, [';'] = GAP, ['#'] = END, [0] = END};
/* clang-format on */

static bool ends_word(char c) {
    return CLASS[(unsigned char)c] >= GAP;
}

/* 16 or more if it is no digit. */
static unsigned digit_value(char c) {
    return CLASS[(unsigned char)c] - 1U;
}

/* Moves to the next word, and returns whether there is one. */
static inline bool more(struct cursor *cursor) {
    const char *at = cursor->at;
    while (CLASS[(unsigned char)*at] == GAP)
        at++;
    cursor->at = at;
    return !ends_word(*at);
}

/* Takes a whole word. strtoull would be the slowest part of the model. */
static inline bool take_digits(struct cursor *cursor, unsigned base, uint64_t *value) {
    const char *at = cursor->at;
    uint64_t sum = 0;
    for (unsigned digit; (digit = digit_value(*at)) < base; at++)
        if (sum > UINT64_MAX / base || __builtin_add_overflow(sum * base, digit, &sum))
            return false;
    if (at == cursor->at || !ends_word(*at))
        return false;
    cursor->at = at;
    *value = sum;
    return true;
}

static bool take_address(struct cursor *cursor, uint64_t *address, struct error *error) {
    bool zero = cursor->at[0] == '0', prefixed = zero && (cursor->at[1] | 0x20) == 'x';
    bool padded = zero && !ends_word(cursor->at[1]);
    cursor->at += prefixed ? 2 : 0;
    if (prefixed || cursor->notation.hex) {
        if (!take_digits(cursor, 16, address))
            return fail(error, "%s", EXPECTED);
    } else if (padded || !take_digits(cursor, 10, address)) {
        bool looks_hex = !ends_word(cursor->at[1]) && take_digits(cursor, 16, address);
        return fail(error, "%s", looks_hex ? "hexadecimal needs 0x, or --hex" : EXPECTED);
    }
    unsigned shift = cursor->notation.pages ? cursor->config->page_bits : 0;
    if (*address > UINT64_MAX >> shift)
        return fail(error, "this page number is too large");
    *address <<= shift;
    return true;
}

/* Takes a word of one letter, and returns it in lower case; or returns 0. */
static inline int take_letter(struct cursor *cursor) {
    if (!more(cursor) || digit_value(*cursor->at) < 16 || !ends_word(cursor->at[1]))
        return 0;
    return *cursor->at++ | 0x20;
}

/* A letter ends its line, since in "1 W 2" it could belong to either address. */
static bool finish_lettered(struct cursor *cursor, int letter, enum vm_access *access,
                            struct error *error) {
    *access = letter == 'w' ? VM_WRITE : letter == 'x' ? VM_FETCH : VM_READ;
    return ((letter == 'r' || *access != VM_READ) && !more(cursor)) || fail(error, "%s", EXPECTED);
}

static bool take_reference(struct cursor *cursor, int letter, uint64_t *address,
                           enum vm_access *access, struct error *error) {
    *access = VM_READ;
    if (!more(cursor))
        return fail(error, "the address is missing");
    if (!take_address(cursor, address, error))
        return false;
    letter = letter ? letter : take_letter(cursor);
    return !letter || finish_lettered(cursor, letter, access, error);
}

/* M reads and writes the same bytes, which one write stands for. */
static bool read_lackey(struct vm_stream *stream, struct cursor *cursor, int letter,
                        struct error *error) {
    uint64_t address, size;
    if (!more(cursor) || !take_digits(cursor, 16, &address) || !more(cursor) ||
        !take_digits(cursor, 10, &size) || more(cursor) || size > LARGEST_ACCESS)
        return fail(error, "expected a hexadecimal address, a comma and a size up to %d",
                    LARGEST_ACCESS);
    enum vm_access access = letter == 'i' ? VM_FETCH : letter == 'l' ? VM_READ : VM_WRITE;
    return stream_add(stream, address, size, access, error);
}

static bool is_valgrinds_remark(const char *text) {
    return (text[0] == '=' || text[0] == '-') && text[1] == text[0] && digit_value(text[2]) < 10;
}

static bool read_line(struct vm_stream *stream, struct cursor cursor, struct error *error) {
    if (!more(&cursor) || is_valgrinds_remark(cursor.at))
        return true;
    int letter = take_letter(&cursor);
    if (letter == 'i' || letter == 'l' || letter == 's' || letter == 'm')
        return read_lackey(stream, &cursor, letter, error);
    do {
        uint64_t address;
        enum vm_access access;
        if (!take_reference(&cursor, letter, &address, &access, error) ||
            !stream_add(stream, address, 1, access, error))
            return false;
    } while (more(&cursor));
    return true;
}

bool stream_read(struct vm_stream *stream, struct lines *lines, struct vm_notation notation,
                 struct error *error) {
    while (lines_next(lines, error))
        if (!read_line(stream, (struct cursor){lines->text, stream->config, notation}, error))
            return lines_fail(lines, error, "%s", error->text);
    return !lines->failed &&
           (stream->total > 0 ||
            fail(error, "%s holds no address; lackey needs --trace-mem=yes", lines->name));
}

bool vm_parse_address(const char *text, const struct vm_config *config, struct vm_notation notation,
                      uint64_t *address, enum vm_access *access, struct error *error) {
    struct cursor cursor = {text, config, notation};
    if (!take_reference(&cursor, take_letter(&cursor), address, access, error) || more(&cursor))
        return fail(error, "'%s': expected one address, such as 0x1234 or 'W 0x1234'", text);
    return vm_fit_address(config, address, 1, error);
}
