/* Memory for the tools themselves. When there is none left, these end the program. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>
#include <stdio.h>

#include "base/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void *xcalloc(size_t count, size_t size);
void *xresize(void *array, size_t count, size_t size);
char *xstrdup(const char *text);
char *xformat(const char *format, ...) PRINTF_LIKE(1);

/* A stream whose text is in *text, to be freed, once the stream has been closed. */
FILE *xmemstream(char **text, size_t *length);

/* Returns `array`, which holds `count` items and was made by this call alone, with room for one
 * more. Room doubles, so that no capacity needs to be kept. */
void *xgrow(void *array, size_t count, size_t size);

/* Appends to such an array: PUSH(list.items, list.count, item). */
#define PUSH(array, count, ...)                                                                    \
    do {                                                                                           \
        (array) = xgrow(array, count, sizeof(__typeof__(*(array))));                               \
        (array)[count] = __VA_ARGS__;                                                              \
        (count)++;                                                                                 \
    } while (0)

/* A list of strings that it owns. `items` is ended by NULL, so it can serve as an argv. */
struct strings {
    char **items;
    size_t count;
};

void strings_add(struct strings *list, const char *format, ...) PRINTF_LIKE(2);

/* Adds each piece of `text` between any of the `separators`. Empty pieces are dropped. */
void strings_split(struct strings *list, const char *text, const char *separators);

/* The items with `separator` between them, to be freed. */
char *strings_join(const struct strings *list, const char *separator);

void strings_sort(struct strings *list);
void strings_free(struct strings *list);

#endif
