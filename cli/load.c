/* mlab load: links object files into the lab's heap, and runs them. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/number.h"
#include "base/options.h"
#include "cli/command.h"
#include "models/loader/bind.h"
#include "models/loader/formats.h"
#include "models/loader/host.h"
#include "models/loader/image.h"

#define MOST_FILE_BYTES ((size_t)1 << 30)

struct request {
    struct bind_options bind;
    bool lazy, overlay, map, json, no_run, verbose;
    const char *output;
    struct strings files;
    int argc; /* the program's own; argv[0] is a place for its name */
    char **argv;
};

static bool add_origin(void *context, const char *value, struct error *error) {
    struct bind_options *bind = context;
    uint64_t origin;
    if (!(parse_count(value, &origin) || parse_size(value, &origin)) || !origin || origin % PAGE)
        return fail(error, "expected an address above 0 that starts a page, such as 0x10000000");
    PUSH(bind->origins, bind->origin_count, origin);
    return true;
}

static bool check_request(const struct request *request, struct error *error) {
    if (!request->files.count)
        return fail(error, "give object files, or a load module");
    if (request->lazy && request->overlay)
        return fail(error, "give either --lazy or --overlay");
    if (request->bind.origin_count > 1 && request->bind.origin_count != request->files.count)
        return fail(error, "give --at once, or once for each object file");
    if (request->output && !strcmp(request->output, "-") && (request->map || request->json))
        return fail(error, "the map and the load module cannot both go to standard output");
    for (size_t i = 0; request->output && i < request->files.count; i++)
        if (is_same_file(request->output, request->files.items[i]))
            return fail(error, "-o %s would overwrite an input", request->output);
    return true;
}

static bool read_one(const struct request *request, const char *path, struct program *program,
                     struct error *error) {
    size_t length;
    char *bytes = read_file(path, MOST_FILE_BYTES, &length, error);
    bool good = bytes != NULL;
    if (good && !is_load_module(bytes, length))
        good = elf_read(program, path, bytes, length, error);
    else if (good && (request->files.count > 1 || request->lazy || request->overlay))
        good = fail(error, "%s is bound already: give it alone, with no --lazy or --overlay", path);
    else if (good)
        good = load_module_read(program, path, bytes, length, error);
    free(bytes);
    return good;
}

static bool read_and_bind(struct request *request, struct program *program, struct error *error) {
    for (size_t i = 0; i < request->files.count; i++)
        if (!read_one(request, request->files.items[i], program, error))
            return false;
    request->bind.scheme = request->lazy      ? SCHEME_LAZY
                           : request->overlay ? SCHEME_OVERLAY
                                              : SCHEME_WHOLE;
    bool bound = program->head.size != 0;
    return bound || program_bind(program, &request->bind, error);
}

static bool save(struct program *program, const char *path, struct error *error) {
    size_t length;
    char *bytes = load_module_write(program, &length);
    bool saved = write_file(path, bytes, length, error);
    free(bytes);
    return saved;
}

/* The map has a stream of its own, so that the program finds stdout unused. */
static bool show(const struct image *image, bool json, struct error *error) {
    int descriptor = dup(STDOUT_FILENO);
    FILE *out = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!out)
        return fail_errno(error, "cannot write the map");
    (json ? image_json : image_print)(image, out);
    bool written = !ferror(out);
    return (fclose(out) == 0 && written) || fail_errno(error, "cannot write the map");
}

static bool use(const struct request *request, const struct image *image, struct error *error) {
    if (request->output && !save(image->program, request->output, error))
        return false;
    if ((request->map || request->json) && !show(image, request->json, error))
        return false;
    if (request->output || request->json || request->no_run)
        return true;
    request->argv[0] = request->files.items[0];
    image_run(image, request->argc, request->argv, request->verbose, error);
    return false;
}

static enum status load(struct request *request) {
    static struct program program; /* exit handlers may run after the main thread has gone */
    static struct image image;
    struct error error;
    if (!check_request(request, &error))
        return usage_error("%s", error.text);
    uint64_t origin = request->bind.origin_count == 1 ? request->bind.origins[0] : 0;
    bool good = host_open(&error) && read_and_bind(request, &program, &error) &&
                image_load(&image, &program, origin, &error) && use(request, &image, &error);
    image_free(&image);
    program_free(&program);
    return good ? STATUS_OK : complain(&error);
}

/* Gives the program what follows "--", and returns how many words are ours. */
static int split_arguments(struct request *request, int argc, char **argv) {
    int ours = 1;
    while (ours < argc && strcmp(argv[ours], "--") != 0)
        ours++;
    request->argc = ours < argc ? argc - ours : 1;
    request->argv = argv + argc - request->argc;
    return ours;
}

static int run_load(int argc, char **argv) {
    struct request r = {0};
    const struct option_spec options[] = {
        {0, "at", "ADDR", "load at this address; or give one for each object file",
         .call = add_origin},
        {0, "lazy", NULL, "load each module and link each function at its first call",
         .flag = &r.lazy},
        {0, "overlay", NULL, "let modules that are never active together share memory",
         .flag = &r.overlay},
        {'o', "output", "FILE", "bind into a load module, to be run later", .text = &r.output},
        {0, "map", NULL, "first print the segments, symbols and relocations", .flag = &r.map},
        {0, "json", NULL, "print that map as JSON, and do not run", .flag = &r.json},
        {'n', "no-run", NULL, "load, but do not run", .flag = &r.no_run},
        {'v', "verbose", NULL, "say what is loaded, dropped and linked during the run",
         .flag = &r.verbose},
        {0}};
    const struct command_line line = {
        .usage = "mlab load [options] FILE.o... [-- ARGUMENT...]\n"
                 "       mlab load [options] LOAD-MODULE [-- ARGUMENT...]",
        .about = "Links x86-64 ELF object files to each other and to libc, loads them into the\n"
                 "lab's heap, and runs main. Exits with the program's status.",
        .examples = "mlab load main.o list.o -- input.txt\n"
                    "mlab load --map --at 0x10000000 main.o list.o\n"
                    "mlab load main.o list.o -o prog.lm && mlab load prog.lm\n"
                    "mlab load --overlay -v a.o b.o c.o d.o e.o",
        .options = options,
        .context = &r.bind};
    int status;
    if (options_parse(&line, split_arguments(&r, argc, argv), argv, &r.files, &status))
        status = (int)load(&r);
    strings_free(&r.files);
    free(r.bind.origins);
    return status;
}

const struct command load_command = {"link, load and run object files", run_load};
