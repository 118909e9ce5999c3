/* Reads JSON (RFC 8259) into a tree. Limits: 64 MiB, and 64 levels. */
#ifndef BASE_JSON_READ_H
#define BASE_JSON_READ_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"
#include "base/json_write.h"

enum json_type { JSON_NULL, JSON_BOOL, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT };

struct json {
    enum json_type type;
    bool truth;
    char *key; /* inside an object */
    double number;
    char *text;
    struct json *items; /* of an array or object */
    size_t count;
};

/* `text` is followed by a NUL. `name` is for messages. On failure there is nothing to free. */
bool json_parse(const char *text, size_t length, const char *name, struct json *root,
                struct error *error);
bool json_read(const char *path, struct json *root, struct error *error);
void json_free(struct json *root);

/* These never return NULL: what is absent is a JSON_NULL with no items, so calls can nest. */
const struct json *json_get(const struct json *object, const char *key);
const struct json *json_at(const struct json *array, size_t index);

double json_number(const struct json *object, const char *key);    /* NAN unless it is one */
const char *json_text(const struct json *object, const char *key); /* NULL unless it is one */

/* Writes a tree out again. */
void json_put_tree(struct json_writer *json, const char *key, const struct json *tree);

#endif
