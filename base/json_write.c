#include "base/json_write.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/text.h"

static void put_quoted(FILE *out, const char *text) {
    putc('"', out);
    while (*text) {
        size_t length = utf8_length(text);
        if (length == 0)
            fputs("\\ufffd", out);
        else if (*text == '"' || *text == '\\' || *text == '\n')
            fprintf(out, "\\%c", *text == '\n' ? 'n' : *text);
        else if ((unsigned char)*text < 0x20 || strchr("<>&\x7f", *text))
            fprintf(out, "\\u%04x", (unsigned)*text);
        else
            fwrite(text, 1, length, out);
        text += length ? length : 1;
    }
    putc('"', out);
}

static void begin_value(struct json_writer *json, const char *key) {
    const char *space = json->indented ? " " : "";
    if (json->after_value)
        putc(',', json->out);
    if (json->depth > 0 && json->depth <= json->indented)
        fprintf(json->out, "\n%*s", 2 * json->depth, "");
    else if (json->after_value)
        fputs(space, json->out);
    if (key) {
        put_quoted(json->out, key);
        fprintf(json->out, ":%s", space);
    }
    json->after_value = true;
}

static void begin_container(struct json_writer *json, const char *key, char bracket) {
    begin_value(json, key);
    putc(bracket, json->out);
    json->depth++;
    json->after_value = false;
}

static void end_container(struct json_writer *json, char bracket) {
    if (json->depth-- <= json->indented && json->after_value)
        fprintf(json->out, "\n%*s", 2 * json->depth, "");
    putc(bracket, json->out);
    json->after_value = json->depth > 0;
    if (json->depth == 0)
        putc('\n', json->out);
}

void json_begin_object(struct json_writer *json, const char *key) {
    begin_container(json, key, '{');
}

void json_end_object(struct json_writer *json) {
    end_container(json, '}');
}

void json_begin_array(struct json_writer *json, const char *key) {
    begin_container(json, key, '[');
}

void json_end_array(struct json_writer *json) {
    end_container(json, ']');
}

void json_put_string(struct json_writer *json, const char *key, const char *text) {
    begin_value(json, key);
    if (text)
        put_quoted(json->out, text);
    else
        fputs("null", json->out);
}

void json_put_strings(struct json_writer *json, const char *key, const struct strings *list) {
    json_begin_array(json, key);
    for (size_t i = 0; i < list->count; i++)
        json_put_string(json, NULL, list->items[i]);
    json_end_array(json);
}

void json_put_count(struct json_writer *json, const char *key, uint64_t value) {
    begin_value(json, key);
    fprintf(json->out, "%" PRIu64, value);
}

void json_put_integer(struct json_writer *json, const char *key, int64_t value) {
    begin_value(json, key);
    fprintf(json->out, "%" PRId64, value);
}

void json_put_real(struct json_writer *json, const char *key, double value) {
    begin_value(json, key);
    if (isfinite(value))
        fprintf(json->out, "%.8g", value);
    else
        fputs("null", json->out);
}

void json_put_bool(struct json_writer *json, const char *key, bool value) {
    begin_value(json, key);
    fputs(value ? "true" : "false", json->out);
}

void json_put_null(struct json_writer *json, const char *key) {
    json_put_string(json, key, NULL);
}
