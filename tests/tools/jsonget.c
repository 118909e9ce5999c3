/* jsonget FILE PATH: prints the value at a path such as runs.0.valid, for the shell tests. A
 * last step of # counts the items, and a step of * visits each. What is absent prints as null. */
#include <stdio.h>
#include <string.h>

#include "base/json_read.h"
#include "base/memory.h"
#include "base/number.h"

static void print_value(const struct json *value) {
    if (value->type == JSON_STRING) {
        puts(value->text);
        return;
    }
    struct json_writer writer = {.out = stdout};
    json_put_tree(&writer, NULL, value);
    if (value->type != JSON_ARRAY && value->type != JSON_OBJECT)
        putchar('\n');
}

static void visit(const struct json *value, char *const *steps) {
    uint64_t index;
    if (!steps || !*steps)
        print_value(value);
    else if (strcmp(*steps, "#") == 0)
        printf("%zu\n", value->count);
    else if (strcmp(*steps, "*") == 0)
        for (size_t i = 0; i < value->count; i++)
            visit(&value->items[i], steps + 1);
    else if (value->type == JSON_ARRAY && parse_count(*steps, &index))
        visit(json_at(value, (size_t)index), steps + 1);
    else
        visit(json_get(value, *steps), steps + 1);
}

int main(int argc, char **argv) {
    struct error error = {"usage: jsonget FILE PATH"};
    struct json root;
    if (argc != 3 || !json_read(argv[1], &root, &error))
        return (int)complain(&error);
    struct strings steps = {0};
    strings_split(&steps, argv[2], ".");
    visit(&root, steps.items);
    strings_free(&steps);
    json_free(&root);
    return STATUS_OK;
}
