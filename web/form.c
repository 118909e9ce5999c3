#include "web/form.h"

#include <stdlib.h>
#include <string.h>

#include "allocators/registry/registry.h"
#include "base/files.h"
#include "base/home.h"
#include "base/json_read.h"
#include "base/number.h"
#include "base/text.h"

static bool is_up_to(const char *text, char greatest) {
    return text[0] >= '0' && text[0] <= greatest && !text[1];
}

static bool is_debug_level(const char *text) {
    return is_up_to(text, '2');
}

static bool is_verbosity(const char *text) {
    return is_up_to(text, '3');
}

static bool is_seconds(const char *text) {
    double seconds;
    return parse_real(text, &seconds) && seconds > 0;
}

static bool is_path(const char *text) {
    return *text != '\0';
}

static const struct field {
    const char *name, *option;
    bool (*accepts)(const char *text); /* NULL if it takes no value */
    const char *advice;
} FIELDS[] = {
    {"trace", "-f", is_path, "Single trace: name a file."},
    {"check", "-c", is_path, "Check one file once: name a file."},
    {"directory", "--traces", is_path, "Trace directory: name a folder."},
    {"libc", "-l", NULL, "Compare with libc: it takes no value."},
    {"debug", "-d", is_debug_level, "Debug level: choose 0, 1 or 2."},
    {"verbose", "-v", is_verbosity, "Verbose: choose 0, 1, 2 or 3."},
    {"timeout", "--timeout", is_seconds, "Timeout: give a number of seconds above 0."},
};

static bool add_field(const struct field *field, const struct json *value, struct strings *options,
                      struct error *error) {
    if (field->accepts ? value->type != JSON_STRING || !field->accepts(value->text)
                       : value->type != JSON_BOOL || !value->truth)
        return fail(error, "%s", field->advice);
    strings_add(options, "%s", field->option);
    if (field->accepts)
        strings_add(options, "%s", value->text);
    return true;
}

static bool is_allocator(const struct json *name) {
    return name->type == JSON_STRING &&
           (strcmp(name->text, "mm") == 0 || builtin_named(name->text));
}

static bool add_allocators(const struct json *names, struct strings *options, struct error *error) {
    char *list;
    size_t length;
    FILE *out = xmemstream(&list, &length);
    bool ok = names->type == JSON_ARRAY && names->count > 0;
    for (size_t i = 0; ok && i < names->count; i++) {
        ok = is_allocator(&names->items[i]);
        fprintf(out, "%s%s", i ? "," : "", ok ? names->items[i].text : "");
    }
    fclose(out);
    if (ok && strcmp(list, "mm") != 0) {
        strings_add(options, "--alloc");
        strings_add(options, "%s", list);
    }
    free(list);
    return ok || fail(error, "Choose one or more of the allocators.");
}

static bool add_member(const struct json *member, struct strings *options, struct error *error) {
    if (strcmp(member->key, "allocators") == 0)
        return add_allocators(member, options, error);
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
        if (strcmp(member->key, FIELDS[i].name) == 0)
            return add_field(&FIELDS[i], member, options, error);
    return fail(error, "There is no control named '%s'.", member->key);
}

bool form_options(const char *json, size_t length, struct strings *options, struct error *error) {
    char *text = memcpy(xcalloc(length + 1, 1), json, length);
    struct json form;
    bool ok = json_parse(text, length, "the form", &form, error);
    free(text);
    if (!ok)
        return false;
    ok = form.type == JSON_OBJECT || fail(error, "The form must be a JSON object.");
    for (size_t i = 0; ok && i < form.count; i++)
        ok = add_member(&form.items[i], options, error);
    json_free(&form);
    return ok;
}

static void put_allocator(struct json_writer *json, const char *name, const char *summary) {
    json_begin_object(json, NULL);
    json_put_string(json, "name", name);
    json_put_string(json, "summary", summary);
    json_end_object(json);
}

static void put_traces(struct json_writer *json, const char *directory) {
    struct strings names = {0};
    struct error ignored;
    list_directory(directory, &names, &ignored);
    json_begin_array(json, "traces");
    for (size_t i = 0; i < names.count; i++)
        if (ends_with(names.items[i], ".rep"))
            json_put_string(json, NULL, names.items[i]);
    json_end_array(json);
    strings_free(&names);
}

void form_put_choices(struct json_writer *json) {
    char *directory = home_path_shown("traces"), *here = realpath(".", NULL);
    json_begin_object(json, NULL);
    json_begin_array(json, "allocators");
    put_allocator(json, "mm", "your mm.c, compiled again whenever it has changed");
    for (size_t i = 0; builtin_at(i); i++)
        put_allocator(json, builtin_at(i)->name, builtin_at(i)->summary);
    json_end_array(json);
    json_put_string(json, "here", here);
    json_put_string(json, "directory", directory);
    put_traces(json, directory);
    json_end_object(json);
    free(directory);
    free(here);
}
