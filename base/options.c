#include "base/options.h"

#include <ctype.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"

enum { MOST_OPTIONS = 64, FIRST_LONG_CODE = 256, HELP_COLUMN = 26 };

static const struct option_spec HELP = {.letter = 'h', .name = "help", .help = "show this help"};

/* The table in the two forms that getopt_long takes. */
struct getopt_tables {
    const struct option_spec *specs[MOST_OPTIONS];
    int count;
    struct option longs[MOST_OPTIONS + 1];
    int long_count;
    char letters[2 * MOST_OPTIONS + 3];
};

static bool takes_value(const struct option_spec *spec) {
    return spec->value && !spec->optional_number;
}

static int code_of(const struct getopt_tables *tables, int index) {
    char letter = tables->specs[index]->letter;
    return letter ? letter : FIRST_LONG_CODE + index;
}

static void add_option(struct getopt_tables *tables, const struct option_spec *spec) {
    tables->specs[tables->count] = spec;
    if (spec->name)
        tables->longs[tables->long_count++] =
            (struct option){spec->name, takes_value(spec) ? required_argument : no_argument, NULL,
                            code_of(tables, tables->count)};
    if (spec->letter)
        sprintf(strchr(tables->letters, '\0'), "%c%s", spec->letter, takes_value(spec) ? ":" : "");
    tables->count++;
}

static void print_option(const struct option_spec *spec) {
    int width = printf("  ");
    if (spec->letter)
        width += printf("-%c%s", spec->letter, spec->name ? ", " : "");
    if (spec->name)
        width += printf("--%s", spec->name);
    if (spec->value)
        width += printf(spec->optional_number ? " [%s]" : " %s", spec->value);
    struct strings lines = {0};
    strings_split(&lines, spec->help, "\n");
    for (size_t i = 0; i < lines.count; i++, width = 0)
        printf("%*s  %s\n", width < HELP_COLUMN - 2 ? HELP_COLUMN - 2 - width : 0, "",
               lines.items[i]);
    strings_free(&lines);
}

static void print_help(const struct command_line *line, const struct getopt_tables *tables) {
    printf("Usage: %s\n\n", line->usage);
    put_lines(stdout, "", line->about);
    puts("\nOptions:");
    for (int i = 0; i < tables->count; i++)
        if (tables->specs[i]->help)
            print_option(tables->specs[i]);
    puts("\nExamples:");
    put_lines(stdout, "  ", line->examples);
}

enum status usage_error(const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    say("%s\nTry '%s --help'.", text, program_name);
    return STATUS_BAD_INPUT;
}

static bool check_bounds(const struct option_spec *spec, double value, struct error *error) {
    struct number_text (*show)(uint64_t) = spec->size ? bytes_text : count_text;
    if (value < (double)spec->min)
        return fail(error, "the least is %s", show(spec->min).text);
    if (spec->max && value > (double)spec->max)
        return fail(error, "the most is %s", show(spec->max).text);
    return true;
}

static bool store(const struct option_spec *spec, const char *value, void *context,
                  struct error *error) {
    if (spec->given)
        *spec->given = true;
    if (spec->call)
        return spec->call(context, value, error);
    if (spec->flag)
        *spec->flag = true;
    else if (spec->text)
        *spec->text = value;
    else if (spec->list)
        strings_add(spec->list, "%s", value);
    else if (spec->count)
        return parse_count(value, spec->count) ? check_bounds(spec, (double)*spec->count, error)
                                               : fail(error, "expected a whole number");
    else if (spec->size)
        return parse_size(value, spec->size) ? check_bounds(spec, (double)*spec->size, error)
                                             : fail(error, "expected a size such as 4096 or 64M");
    else if (spec->real)
        return parse_real(value, spec->real) ? check_bounds(spec, *spec->real, error)
                                             : fail(error, "expected a number such as 0.5");
    return true;
}

static bool is_digits(const char *text) {
    return *text && !text[strspn(text, "0123456789")];
}

/* getopt's own optional values would swallow the g of -vg, and miss the 2 of -v 2. So the
 * number is looked for here, at the end of the option's word or in the next one. */
static const char *optional_number(char letter, int word, int argc, char **argv) {
    if (optind > word)
        return optind < argc && is_digits(argv[optind]) ? argv[optind++] : NULL;
    const char *rest = strrchr(argv[word], letter) + 1;
    if (!is_digits(rest))
        return NULL;
    while (optind == word) /* let getopt step over the digits */
        (void)getopt(argc, argv, "+:");
    return rest;
}

static const struct option_spec *spec_of(const struct getopt_tables *tables, int code) {
    for (int i = 0; i < tables->count; i++)
        if (code_of(tables, i) == code)
            return tables->specs[i];
    return NULL;
}

static enum status bad_value(const struct option_spec *spec, const char *value, const char *why) {
    char letter[] = {spec->letter, '\0'};
    return usage_error("%s%s %s: %s", spec->letter ? "-" : "--", spec->letter ? letter : spec->name,
                       value ? value : "", why);
}

/* Handles the next option or operand. Returns -1 to go on, or else an exit status. */
static int parse_next(const struct command_line *line, const struct getopt_tables *tables, int argc,
                      char **argv, struct strings *operands) {
    int word = optind ? optind : 1;
    int code = getopt_long(argc, argv, tables->letters, tables->longs, NULL);
    if (code == -1) {
        bool rest = line->stop_at_operand || optind > word; /* it stepped over "--" */
        for (bool more = optind < argc; more; more = rest && optind < argc)
            strings_add(operands, "%s", argv[optind++]);
        return -1;
    }
    const struct option_spec *spec = spec_of(tables, code);
    if (code == ':')
        return (int)usage_error("%s needs a value", argv[word]);
    if (!spec)
        return (int)usage_error("unknown option %s", argv[word]);
    if (spec == &HELP) {
        print_help(line, tables);
        return STATUS_OK;
    }
    const char *value =
        spec->optional_number ? optional_number(spec->letter, word, argc, argv) : optarg;
    struct error error;
    return store(spec, value, line->context, &error) ? -1 : (int)bad_value(spec, value, error.text);
}

bool options_parse(const struct command_line *line, int argc, char **argv, struct strings *operands,
                   int *status) {
    struct getopt_tables tables = {.letters = "+:"};
    for (const struct option_spec *spec = line->options; spec->letter || spec->name; spec++)
        add_option(&tables, spec);
    add_option(&tables, &HELP);
    opterr = 0;
    optind = 0; /* start afresh */
    do
        *status = parse_next(line, &tables, argc, argv, operands);
    while (*status < 0 && optind < argc);
    if (*status >= 0)
        return false;
    *status = STATUS_OK;
    return true;
}
