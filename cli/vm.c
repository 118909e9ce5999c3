/* mlab vm: what a stream of references costs in TLB misses, cache misses and page faults. */
#include <string.h>
#include <strings.h>

#include "base/options.h"
#include "cli/command.h"
#include "models/vm/study.h"

struct vm_request {
    struct vm_study study;
    const char *preset, *policies, *sweep, *plot;
    struct strings operands, explain;
    struct subjects subjects;
    struct vm_program program;
    struct vm_notation notation;
    bool for_trace, json; /* for_trace: an option that only a trace can use was given */
};

static bool take_named(void *context, const char *value, struct error *error) {
    return subjects_add_named(&((struct vm_request *)context)->subjects, value, error);
}

static bool take_file(void *context, const char *value, struct error *error) {
    return subjects_add_file(&((struct vm_request *)context)->subjects, value, error);
}

static bool take_region(void *context, const char *value, struct error *error) {
    return vm_add_region(&((struct vm_request *)context)->study.config, value, error);
}

static bool is_trace(const struct vm_request *request) {
    const char *dot = request->study.input ? strrchr(request->study.input, '.') : NULL;
    return request->subjects.count || (dot && strcasecmp(dot, ".rep") == 0);
}

static bool check_together(const struct vm_request *request, struct error *error) {
    const struct vm_study *study = &request->study;
    if (request->operands.count > 1 ||
        (!study->input && (!request->explain.count || request->sweep || is_trace(request))))
        return fail(error, "give one input: a trace, a list of addresses, or lackey's output");
    if (is_trace(request) ? request->notation.hex || request->notation.pages : request->for_trace)
        return fail(error, "--hex and --pages are for a list; --base, --touch, --scans and "
                           "--payload-only are for a trace");
    if (request->explain.count && (study->policy_count > 1 || request->subjects.count > 1))
        return fail(error, "--explain takes one allocator and one policy");
    if (request->plot && !request->sweep)
        return fail(error, "--plot needs --sweep");
    return !request->plot || plot_check_path(request->plot, error);
}

static bool prepare(struct vm_request *request, struct error *error) {
    struct vm_study *study = &request->study;
    study->input = request->operands.count ? request->operands.items[0] : NULL;
    bool good = vm_configure(&study->config, request->preset, error) &&
                study_set_policies(study, request->policies, error) &&
                (!request->sweep || study_set_sweep(study, request->sweep, error)) &&
                check_together(request, error);
    for (size_t i = 0; good && i < request->explain.count; i++) {
        struct vm_walk walk = {0};
        good = vm_parse_address(request->explain.items[i], &study->config, request->notation,
                                &walk.address, &walk.access, error);
        PUSH(study->walks, study->walk_count, walk);
    }
    return good &&
           (!is_trace(request) || request->subjects.count || take_named(request, "mm", error));
}

static enum status run_list(struct vm_request *request) {
    struct vm_study *study = &request->study;
    struct error error;
    struct lines lines = {0};
    struct vm_stream stream = study_begin(study);
    bool good = !study->input || (lines_open(&lines, study->input, &error) &&
                                  stream_read(&stream, &lines, request->notation, &error));
    if (good)
        study_finish(study, &stream, NULL);
    lines_close(&lines);
    study_end(&stream);
    return good ? STATUS_OK : complain(&error);
}

static enum status run_allocator(struct vm_request *request, struct subject *subject,
                                 const struct trace *trace) {
    struct error error;
    if (subject_open(subject, &error) != COMPILED)
        return complain(&error);
    if (!subject_has_heap(subject) && !request->program.payload_only)
        say("%s's own accesses cannot be seen; --payload-only treats all alike", subject->name);
    struct vm_stream stream = study_begin(&request->study);
    enum ending ending = stream_replay(&stream, subject, trace, request->program, &error);
    if (ending == ENDED_WELL)
        study_finish(&request->study, &stream, subject->name);
    study_end(&stream);
    if (ending != ENDED_IN_FAILURE)
        return ending == ENDED_WELL ? STATUS_OK : complain(&error);
    say("%s fails on %s, and is left out; mdriver will say why", subject->name, trace->name);
    return STATUS_FAILED;
}

static enum status run_trace(struct vm_request *request) {
    struct error error;
    struct trace trace;
    if (!trace_read(request->study.input, &trace, &error))
        return complain(&error);
    if (trace.note)
        say("%s", trace.note);
    enum status worst = STATUS_OK;
    for (size_t i = 0; i < request->subjects.count && worst != STATUS_BAD_INPUT; i++) {
        enum status status = run_allocator(request, &request->subjects.items[i], &trace);
        worst = status > worst ? status : worst;
    }
    trace_free(&trace);
    return worst;
}

/* A plot that cannot be saved leaves nothing printed. */
static bool show(const struct vm_request *request, struct error *error) {
    struct plot plot = study_plot(&request->study);
    bool saved = !request->plot || plot_save(&plot, request->plot, error);
    if (saved)
        (request->json ? study_json : study_print)(&request->study, stdout);
    if (request->sweep && !request->plot && !request->json)
        plot_write_text(&plot, stdout);
    plot_free(&plot);
    return saved;
}

static enum status dispatch(struct vm_request *request) {
    struct error error;
    if (!prepare(request, &error))
        return usage_error("%s", error.text);
    enum status status = is_trace(request) ? run_trace(request) : run_list(request);
    if (status == STATUS_BAD_INPUT || request->study.result_count == 0)
        return status;
    return show(request, &error) ? status : complain(&error);
}

static bool parse(struct vm_request *r, int argc, char **argv, int *status) {
    /* clang-format off */
    const struct option_spec general[] = {
        {0, "alloc", "A,B", "run the trace on these, side by side (mm)", .call = take_named},
        {0, "mm", "FILE.c", "compile and run this allocator; may repeat", .call = take_file},
        {0, "touch", "SIZE", "touch at most so much of each payload (all)", .size = &r->program.touch, .given = &r->for_trace},
        {0, "scans", "N", "also read every live block, N times in the trace", .count = &r->program.scans, .max = 10000, .given = &r->for_trace},
        {0, "payload-only", NULL, "leave out the allocator's own accesses", .flag = &r->program.payload_only, .given = &r->for_trace},
        {0, "base", "ADDR", "where the heap begins (0x10000000)", .count = &r->program.base, .max = INT64_MAX, .given = &r->for_trace},
        {0, "hex", NULL, "a list's numbers are hexadecimal even without 0x", .flag = &r->notation.hex},
        {0, "pages", NULL, "a list's numbers are page numbers", .flag = &r->notation.pages},
        {0, "sweep", "WHAT", "plot over frames or l2, or as in l2=64K,256K,1M", .text = &r->sweep},
        {0, "plot", "FILE", "write the plot to FILE.svg or FILE.html", .text = &r->plot},
        {0, "explain", "ADDR", "after the input, walk this translation; may\nrepeat, and 'W ADDR' writes", .list = &r->explain},
        {0, "json", NULL, "print JSON", .flag = &r->json},
        {0, "policy", "P,Q", "lru (the default), clock, fifo, optimal or all", .text = &r->policies},
        {0, "protect", "RANGE", "permissions, as in 0x1000-0x1fff:r-x; may repeat", .call = take_region},
        {0, "preset", "NAME", "x86-64 (the default), x86-64-huge or pentium;\nthe options below change it", .text = &r->preset},
    };
    /* clang-format on */
    struct option_spec options[COUNT_OF(general) + VM_PARAMETERS + 1] = {0};
    memcpy(options, general, sizeof general);
    for (size_t i = 0; i < VM_PARAMETERS; i++) {
        const struct vm_parameter *p = &VM_PARAMETER[i];
        options[COUNT_OF(general) + i] = (struct option_spec){0,
                                                              p->option,
                                                              p->value,
                                                              p->help,
                                                              .size = vm_field(&r->study.config, i),
                                                              .min = p->min,
                                                              .max = p->max};
    }
    const struct command_line line = {
        .usage = "mlab vm [options] FILE",
        .about = "Runs memory references through a TLB, a page table, frames and two caches. FILE\n"
                 "is a .rep trace, a list of addresses, or the output of\n"
                 "valgrind --tool=lackey --trace-mem=yes --log-file=FILE; - is standard input.",
        .examples = "mlab vm traces/real-perl.rep --alloc mm,segregated,fast --preset pentium\n"
                    "mlab vm traces/real-perl.rep --alloc explicit,fast --sweep frames\n"
                    "echo 1 2 3 4 1 2 5 1 2 3 4 5 | mlab vm - --pages --frames 3 --policy all\n"
                    "mlab vm --preset pentium --explain 0x804a01c",
        .options = options,
        .context = r};
    return options_parse(&line, argc, argv, &r->operands, status);
}

static int run_vm(int argc, char **argv) {
    struct vm_request request = {.preset = "x86-64",
                                 .policies = "lru",
                                 .program = {.base = 0x10000000, .touch = UINT64_MAX}};
    int status;
    if (parse(&request, argc, argv, &status))
        status = (int)dispatch(&request);
    study_free(&request.study);
    subjects_free(&request.subjects);
    strings_free(&request.operands);
    strings_free(&request.explain);
    return status;
}

const struct command vm_command = {"what placement costs in caches, TLB and paging", run_vm};
