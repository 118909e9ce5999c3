#include "base/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void *needed(void *memory) {
    if (memory)
        return memory;
    say("out of memory");
    exit(STATUS_BAD_INPUT);
}

void *xcalloc(size_t count, size_t size) {
    return needed(calloc(count ? count : 1, size));
}

void *xresize(void *array, size_t count, size_t size) {
    return needed(count > SIZE_MAX / size ? NULL : realloc(array, (count ? count : 1) * size));
}

char *xstrdup(const char *text) {
    return needed(strdup(text));
}

FILE *xmemstream(char **text, size_t *length) {
    return needed(open_memstream(text, length));
}

__attribute__((format(printf, 1, 0))) static char *format_list(const char *format,
                                                               va_list arguments) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = xmemstream(&text, &length);
    vfprintf(out, format, arguments);
    fclose(out);
    return needed(text);
}

char *xformat(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

void *xgrow(void *array, size_t count, size_t size) {
    bool full = !array || (count & (count - 1)) == 0;
    return full ? xresize(array, count ? 2 * count : 1, size) : array;
}

void strings_add(struct strings *list, const char *format, ...) {
    list->items = xgrow(list->items, list->count + 1, sizeof(char *));
    va_list arguments;
    va_start(arguments, format);
    list->items[list->count++] = format_list(format, arguments);
    va_end(arguments);
    list->items[list->count] = NULL;
}

void strings_split(struct strings *list, const char *text, const char *separators) {
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        strings_add(list, "%.*s", (int)length, text);
        text += length;
    }
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char *strings_join(const struct strings *list, const char *separator) {
    char *text;
    size_t length;
    FILE *out = xmemstream(&text, &length);
    for (size_t i = 0; i < list->count; i++)
        fprintf(out, "%s%s", i ? separator : "", list->items[i]);
    fclose(out);
    return text;
}

void strings_sort(struct strings *list) {
    if (list->count)
        qsort(list->items, list->count, sizeof(char *), compare_strings);
}

void strings_free(struct strings *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct strings){0};
}
