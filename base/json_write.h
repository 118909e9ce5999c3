/* Writes JSON as a stream. `key` is the member's name inside an object, and NULL elsewhere. */
#ifndef BASE_JSON_WRITE_H
#define BASE_JSON_WRITE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "base/memory.h"

struct json_writer {
    FILE *out;
    int indented; /* containers down to this depth put each member on a line; 0 for none */
    int depth;
    bool after_value;
};

void json_begin_object(struct json_writer *json, const char *key);
void json_end_object(struct json_writer *json); /* the outermost one also ends the line */
void json_begin_array(struct json_writer *json, const char *key);
void json_end_array(struct json_writer *json);

/* NULL gives null. Bytes that are not UTF-8 become U+FFFD. <, > and & are escaped too, so that
 * the output can stand inside an HTML script element. */
void json_put_string(struct json_writer *json, const char *key, const char *text);
void json_put_strings(struct json_writer *json, const char *key, const struct strings *list);

void json_put_count(struct json_writer *json, const char *key, uint64_t value);
void json_put_integer(struct json_writer *json, const char *key, int64_t value);
void json_put_real(struct json_writer *json, const char *key, double value); /* NAN gives null */
void json_put_bool(struct json_writer *json, const char *key, bool value);
void json_put_null(struct json_writer *json, const char *key);

#endif
