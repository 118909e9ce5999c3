#include "base/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

/* The ranges are those of RFC 3629, section 4. */
size_t utf8_length(const char *text) {
    const unsigned char *s = (const unsigned char *)text;
    if (s[0] < 0x80)
        return 1;
    if (s[0] < 0xc2 || s[0] > 0xf4)
        return 0;
    unsigned low = s[0] == 0xe0 ? 0xa0 : s[0] == 0xf0 ? 0x90 : 0x80;
    unsigned high = s[0] == 0xed ? 0x9f : s[0] == 0xf4 ? 0x8f : 0xbf;
    if (s[1] < low || s[1] > high)
        return 0;
    size_t length = s[0] < 0xe0 ? 2 : s[0] < 0xf0 ? 3 : 4;
    for (size_t i = 2; i < length; i++)
        if ((s[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

/* The length of the printable character that starts `text`, or 0. */
static size_t printable_length(const char *text) {
    const unsigned char *s = (const unsigned char *)text;
    bool control = s[0] < 0x20 || s[0] == 0x7f || (s[0] == 0xc2 && s[1] < 0xa0);
    return control ? 0 : utf8_length(text);
}

size_t visible_width(const char *text) {
    size_t width = 0;
    while (*text) {
        size_t length = printable_length(text);
        width += length ? 1 : strlen("\\xNN");
        text += length ? length : 1;
    }
    return width;
}

/* Prints the character that starts `text`, and returns where the next one starts. */
static const char *put_character(FILE *out, const char *text) {
    size_t length = printable_length(text);
    if (length)
        return text + (fwrite(text, 1, length, out), length);
    fprintf(out, "\\x%02x", (unsigned char)*text);
    return text + 1;
}

void put_visible(FILE *out, const char *text) {
    while (*text)
        text = put_character(out, text);
}

void put_lines(FILE *out, const char *indent, const char *text) {
    do {
        if (*text != '\n')
            put_visible(out, indent);
        while (*text && *text != '\n') {
            if (*text == '\t')
                putc(*text++, out);
            else
                text = put_character(out, text);
        }
        putc('\n', out);
    } while (*text && *++text);
}

void put_shell_word(FILE *out, const char *text) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+.,/:@%";
    if (*text && !text[strspn(text, plain)]) {
        fputs(text, out);
        return;
    }
    putc('\'', out);
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", out);
        else
            putc(*text, out);
    }
    putc('\'', out);
}

void put_csv_text(FILE *out, const char *text) {
    bool formula = *text && strchr("=+-@\t\r\n", text[strspn(text, " ")]);
    bool quoted = formula || strpbrk(text, ",;\"\r\n\t");
    fputs(formula ? "\"'" : quoted ? "\"" : "", out);
    for (; *text; text++) {
        if (*text == '"')
            putc('"', out);
        putc(*text, out);
    }
    fputs(quoted ? "\"" : "", out);
}

/* A dumb terminal, such as an editor's shell, would show the escapes as they are. */
static bool takes_escapes(int fd) {
    const char *kind = getenv("TERM");
    return fd >= 0 && isatty(fd) && !(kind && strcmp(kind, "dumb") == 0);
}

void put_colour(FILE *out, enum colour colour) {
    const char *off = getenv("NO_COLOR");
    if ((!off || !*off) && takes_escapes(fileno(out)))
        fprintf(out, "\033[%dm", (int)colour);
}

static bool progress_shown;

void progress_show(const char *format, ...) {
    if (!takes_escapes(STDERR_FILENO))
        return;
    char text[76]; /* a line that wrapped could not be erased */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fputs("\r\033[K", stderr);
    put_visible(stderr, text);
    fflush(stderr);
    progress_shown = true;
}

void progress_clear(void) {
    if (progress_shown) {
        fputs("\r\033[K", stderr);
        fflush(stderr);
    }
    progress_shown = false;
}
