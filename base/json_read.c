#include "base/json_read.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"

enum { SIZE_LIMIT = 64 << 20, DEPTH_LIMIT = 64 };

struct parser {
    const char *next;
    const char *problem;
};

static bool parse_value(struct parser *parser, struct json *value, int depth);

static bool stop(struct parser *parser, const char *problem) {
    parser->problem = *parser->next ? problem : "the JSON ends too soon";
    return false;
}

static bool take(struct parser *parser, const char *token) {
    parser->next += strspn(parser->next, " \t\r\n");
    if (!starts_with(parser->next, token))
        return false;
    parser->next += strlen(token);
    return true;
}

/* The value of the \uXXXX at `text`, or -1. */
static long code_unit(const char *text) {
    char digits[5] = {0};
    for (int i = 0; i < 4; i++) {
        if (!starts_with(text, "\\u") || !isxdigit((unsigned char)text[2 + i]))
            return -1;
        digits[i] = text[2 + i];
    }
    return strtol(digits, NULL, 16);
}

static char *put_utf8(char *out, long code) {
    static const unsigned char LEAD[] = {0x00, 0xc0, 0xe0, 0xf0};
    int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    *out++ = (char)(LEAD[more] | code >> (6 * more));
    while (more-- > 0)
        *out++ = (char)(0x80 | (code >> (6 * more) & 0x3f));
    return out;
}

/* Returns the code point of the escape at the cursor, or -1. */
static long parse_escape(struct parser *parser) {
    static const char NAMES[] = "\"\\/bfnrt", MEANINGS[] = "\"\\/\b\f\n\r\t";
    const char *name = parser->next[1] ? strchr(NAMES, parser->next[1]) : NULL;
    if (name) {
        parser->next += 2;
        return MEANINGS[name - NAMES];
    }
    long code = code_unit(parser->next);
    if (code < 0)
        return -1;
    parser->next += 6;
    long low = code_unit(parser->next);
    if (code >> 10 == 0xd800 >> 10 && low >= 0 && low >> 10 == 0xdc00 >> 10) {
        parser->next += 6;
        return 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
    }
    return code == 0 || code >> 11 == 0xd800 >> 11 ? 0xfffd : code;
}

/* The opening quote has been taken. */
static bool parse_string(struct parser *parser, char **text) {
    size_t length = 0;
    while (parser->next[length] && parser->next[length] != '"')
        length += parser->next[length] == '\\' && parser->next[length + 1] ? 2 : 1;
    char *out = *text = xcalloc(length + 1, 1);
    while (*parser->next != '"') {
        long code;
        if ((unsigned char)*parser->next < 0x20)
            return stop(parser, "a string is not closed");
        if (*parser->next != '\\')
            *out++ = *parser->next++;
        else if ((code = parse_escape(parser)) >= 0)
            out = put_utf8(out, code);
        else
            return stop(parser, "a string has a bad \\ escape");
    }
    parser->next++;
    return true;
}

static bool parse_number(struct parser *parser, struct json *value) {
    const char *digits = parser->next + (*parser->next == '-');
    char *end;
    value->type = JSON_NUMBER;
    value->number = strtod(parser->next, &end);
    if (!isdigit((unsigned char)*digits) || end != digits + strspn(digits, "0123456789.eE+-"))
        return stop(parser, "expected a JSON value");
    parser->next = end;
    return isfinite(value->number) || stop(parser, "a number is too large");
}

static bool parse_key(struct parser *parser, struct json *item) {
    if (!take(parser, "\""))
        return stop(parser, "expected a name in double quotes");
    return parse_string(parser, &item->key) && (take(parser, ":") || stop(parser, "expected ':'"));
}

static bool parse_items(struct parser *parser, struct json *value, enum json_type type, int depth) {
    const char *close = type == JSON_OBJECT ? "}" : "]";
    value->type = type;
    if (depth == DEPTH_LIMIT)
        return stop(parser, "the JSON is nested more than 64 levels deep");
    if (take(parser, close))
        return true;
    do {
        PUSH(value->items, value->count, (struct json){0});
        struct json *item = &value->items[value->count - 1];
        if ((type == JSON_OBJECT && !parse_key(parser, item)) ||
            !parse_value(parser, item, depth + 1))
            return false;
    } while (take(parser, ","));
    return take(parser, close) || stop(parser, "expected ',' or a closing bracket");
}

static bool parse_value(struct parser *parser, struct json *value, int depth) {
    if (take(parser, "{"))
        return parse_items(parser, value, JSON_OBJECT, depth);
    if (take(parser, "["))
        return parse_items(parser, value, JSON_ARRAY, depth);
    if (take(parser, "\"")) {
        value->type = JSON_STRING;
        return parse_string(parser, &value->text);
    }
    if ((value->truth = take(parser, "true")) || take(parser, "false")) {
        value->type = JSON_BOOL;
        return true;
    }
    return take(parser, "null") || parse_number(parser, value);
}

bool json_parse(const char *text, size_t length, const char *name, struct json *root,
                struct error *error) {
    struct parser parser = {.next = text};
    *root = (struct json){0};
    if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff"))
        return fail(error, "%s:1: this is a UTF-16 file; save it as UTF-8 text", name);
    take(&parser, "\xef\xbb\xbf");
    if (parse_value(&parser, root, 0) && take(&parser, "") && parser.next == text + length)
        return true;
    json_free(root);
    size_t line = 1;
    for (const char *c = text; c < parser.next; c++)
        line += *c == '\n';
    return fail(error, "%s:%zu: %s", name, line,
                parser.problem ? parser.problem : "there is more text after the JSON");
}

bool json_read(const char *path, struct json *root, struct error *error) {
    size_t length;
    char *text = read_file(path, SIZE_LIMIT, &length, error);
    *root = (struct json){0};
    bool ok = text && json_parse(text, length, path, root, error);
    free(text);
    return ok;
}

void json_free(struct json *root) {
    for (size_t i = 0; i < root->count; i++)
        json_free(&root->items[i]);
    free(root->items);
    free(root->key);
    free(root->text);
    *root = (struct json){0};
}

const struct json *json_at(const struct json *array, size_t index) {
    static const struct json ABSENT = {.type = JSON_NULL};
    return index < array->count ? &array->items[index] : &ABSENT;
}

const struct json *json_get(const struct json *object, const char *key) {
    size_t i = object->type == JSON_OBJECT ? 0 : object->count;
    while (i < object->count && strcmp(object->items[i].key, key) != 0)
        i++;
    return json_at(object, i);
}

double json_number(const struct json *object, const char *key) {
    const struct json *value = json_get(object, key);
    return value->type == JSON_NUMBER ? value->number : (double)NAN;
}

const char *json_text(const struct json *object, const char *key) {
    return json_get(object, key)->text;
}

void json_put_tree(struct json_writer *json, const char *key, const struct json *tree) {
    bool object = tree->type == JSON_OBJECT;
    if (object || tree->type == JSON_ARRAY) {
        (object ? json_begin_object : json_begin_array)(json, key);
        for (size_t i = 0; i < tree->count; i++)
            json_put_tree(json, tree->items[i].key, &tree->items[i]);
        (object ? json_end_object : json_end_array)(json);
    } else if (tree->type == JSON_BOOL) {
        json_put_bool(json, key, tree->truth);
    } else if (tree->type != JSON_NUMBER) {
        json_put_string(json, key, tree->text);
    } else if (tree->number == floor(tree->number) && fabs(tree->number) < 0x1p63) {
        json_put_integer(json, key, (int64_t)tree->number);
    } else {
        json_put_real(json, key, tree->number);
    }
}
