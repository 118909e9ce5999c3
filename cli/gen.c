/* mlab gen: a made-up trace. */
#include <stdlib.h>

#include "base/number.h"
#include "base/options.h"
#include "cli/command.h"
#include "trace/generate.h"

struct request {
    uint64_t seed, ops, live;
    const char *output;
};

static char *about_text(void) {
    char *text;
    size_t length;
    FILE *out = xmemstream(&text, &length);
    fputs("Generates a trace. The same options give the same file on every platform.\n\nKinds:\n",
          out);
    for (const struct trace_kind *kind = TRACE_KINDS; kind->name; kind++)
        fprintf(out, "  %-12s%s\n", kind->name, kind->summary);
    fclose(out);
    return text;
}

static enum status ask_for_a_kind(void) {
    char *names = xstrdup(TRACE_KINDS[0].name);
    for (const struct trace_kind *kind = TRACE_KINDS + 1; kind->name; kind++) {
        char *longer = xformat("%s, %s", names, kind->name);
        free(names);
        names = longer;
    }
    enum status status = usage_error("name one kind of trace: %s", names);
    free(names);
    return status;
}

static enum status generate(const struct request *request, const struct strings *operands) {
    struct recipe recipe = {operands->count == 1 ? trace_kind_named(operands->items[0]) : NULL,
                            request->seed, (uint32_t)request->ops, (uint32_t)request->live};
    if (!recipe.kind)
        return ask_for_a_kind();
    if (2 * request->live > request->ops)
        return usage_error("%s live blocks take at least %s ops: raise --ops",
                           count_text(request->live).text, count_text(2 * request->live).text);
    struct trace trace;
    struct error error;
    trace_generate(&recipe, &trace);
    bool ok = trace_save(&trace, request->output, &error);
    trace_free(&trace);
    return ok ? STATUS_OK : complain(&error);
}

static int run(int argc, char **argv) {
    struct request request = {.seed = 1, .ops = 10000};
    const struct option_spec options[] = {
        {0, "seed", "N", "another seed gives another trace (default 1)", .count = &request.seed},
        {0, "ops", "N", "exactly this many ops (default 10000)", .count = &request.ops, .min = 1,
         .max = TRACE_OP_LIMIT},
        {0, "live", "N", "the most blocks live at once (default: by kind)", .count = &request.live,
         .min = 1, .max = TRACE_OP_LIMIT / 2},
        {'o', "output", "FILE", "write here, not to standard output", .text = &request.output},
        {0},
    };
    char *about = about_text();
    const struct command_line line = {
        .usage = "mlab gen KIND [options]",
        .about = about,
        .examples = "mlab gen binary --seed 7 -o my.rep\n"
                    "mlab gen random --ops 1000000 --live 100000 -o big.rep",
        .options = options,
    };
    struct strings operands = {0};
    int status;
    if (options_parse(&line, argc, argv, &operands, &status))
        status = (int)generate(&request, &operands);
    strings_free(&operands);
    free(about);
    return status;
}

const struct command gen_command = {"generate a trace with a known pattern", run};
