/* The compiler gets a copy of the file in a folder of its own, so that our mm.h and memlib.h are
 * found ahead of any that lie beside it. A #line keeps the messages pointing at the original. */
#include "driver/module/module.h"

#include <stdlib.h>
#include <string.h>

#include "base/cleanup.h"
#include "base/files.h"
#include "base/home.h"
#include "base/number.h"
#include "base/text.h"
#include "build/gen/config.h"
#include "driver/module/lab.h"
#include "driver/module/stand_in.h"

enum { SHOWN_OUTPUT = 16 << 10 };

struct unit {
    struct order order;
    bool own_header, no_debug;
    char *folder, *copy, *stand_ins, *beside;
    struct dialect dialect;
    char *messages; /* from the latest compile */
};

static bool write_copy(const struct unit *unit, const char *text, size_t length, const char *tail,
                       struct error *error) {
    struct outfile out;
    if (!outfile_open(&out, unit->copy, error))
        return false;
    fputs("#line 1 \"", out.stream);
    for (const char *c = unit->order.source; *c; c++)
        fprintf(out.stream, strchr("\"\\\n\r", *c) ? "\\%03o" : "%c", (unsigned char)*c);
    fputs("\"\n", out.stream);
    size_t mark = starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    fwrite(text + mark, 1, length - mark, out.stream);
    fputs(tail, out.stream);
    return outfile_commit(&out, error);
}

static void add_path(struct strings *command, const char *option, char *path) {
    if (option)
        strings_add(command, "%s", option);
    strings_add(command, "%s", path);
    free(path);
}

static void start_command(const struct unit *unit, struct strings *command) {
    compiler_command(command);
    strings_split(command, unit->order.m32 ? "-DDRIVER -m32" : "-DDRIVER", " ");
    if (unit->no_debug)
        strings_add(command, "-DNDEBUG=");
    if (unit->own_header)
        strings_add(command, "-DMM_OWN_HEADER");
    add_path(command, "-iquote", home_path("driver/module/include"));
    add_path(command, "-iquote", xstrdup(unit->beside));
    add_path(command, "-idirafter", home_path("driver/module/include/fallback"));
    add_path(command, "-idirafter", home_path("driver/module/include"));
    add_path(command, "-idirafter", home_path(""));
    add_path(command, "-idirafter", xstrdup(unit->stand_ins));
}

static enum compiled finish_command(struct unit *unit, struct strings *command,
                                    struct error *error) {
    const char *flags = getenv("MM_CFLAGS");
    strings_split(command, flags ? flags : BUILD_MM_CFLAGS, " \t");
    free(unit->messages);
    enum compiled result = compiler_run(command, &unit->messages, error);
    strings_free(command);
    return result;
}

static void mention_stand_in(const struct unit *unit) {
    const char *used = strstr(unit->messages, "/stand-ins/");
    if (used && unit->order.aloud) {
        used += strlen("/stand-ins/");
        say("%s includes %.*s, which is missing; it is taken to be for logging, and left out",
            unit->order.source, (int)strcspn(used, "\""), used);
    }
}

static enum compiled probe(struct unit *unit, struct error *error) {
    struct strings command = {0};
    start_command(unit, &command);
    strings_split(&command, "-std=gnu11 -w -E -DMM_PROBING", " ");
    strings_add(&command, "%s", unit->copy);
    enum compiled result = finish_command(unit, &command, error);
    if (result == COMPILED)
        mention_stand_in(unit);
    /* After an error, what came out still gives a dialect to get clean messages with. */
    unit->dialect = dialect_of(unit->messages ? unit->messages : "");
    bool ran_away = result == REJECTED && starts_with(error->text, "the compiler did not finish");
    if (ran_away && unit->messages)
        *unit->messages = '\0';
    return result == REJECTED && !ran_away ? COMPILED : result;
}

static void define_if(struct strings *command, bool condition, const char *name) {
    if (condition)
        strings_add(command, "-DMM_%s", name);
}

static void describe_checker(struct strings *command, const struct dialect *dialect) {
    static const char *const TYPES[] = {
        [C_VOID] = "void", [C_INT] = "int", [C_BOOL] = "_Bool", [C_TEXT] = "const char *"};
    strings_add(command, "-DMM_INIT_TYPE=%s", dialect->init == C_BOOL ? "_Bool" : "int");
    if (dialect->check == C_ABSENT)
        return;
    strings_add(command, "-DMM_CHECK_TYPE=%s", TYPES[dialect->check]);
    strings_add(command, "-DMM_CHECK_PARAMETER=%s", TYPES[dialect->check_parameter]);
    strings_add(command, "-DMM_CHECK_ARGUMENT=%s", dialect->check_parameter == C_INT ? "0" : "");
    define_if(command, dialect->check == C_VOID, "CHECK_VOID");
    define_if(command, dialect->check == C_INT, "CHECK_INT");
    define_if(command, dialect->check == C_BOOL, "CHECK_BOOL");
}

/* What include/mm.h and include/glue.c need to know. */
static void describe(struct strings *command, const struct dialect *dialect) {
    const struct lab *lab = dialect->lab;
    bool ours = lab == &LABS[LAB_OURS];
    strings_add(command, "-DMM_LAB_SYMBOL=mlab_lab_%s", lab->name);
    strings_add(command, "-DMM_LAB_ALIGNMENT=%u", lab->alignment);
    strings_add(command, "-DMM_LAB_HEAP_MIB=%u", lab->heap_mib);
    describe_checker(command, dialect);
    define_if(command,
              ours && dialect->init != C_BOOL && dialect->check == C_TEXT &&
                  dialect->check_parameter == C_VOID,
              "OURS");
    define_if(command, ours, "WITH_ALIGNMENT");
    define_if(command, ours || dialect->init == C_BOOL, "WITH_BOOL");
    define_if(command, dialect->has_team, "WITH_TEAM");
    define_if(command, lab == &LABS[LAB_PENN_STATE], "PENN_STATE");
    define_if(command, dialect->has_realloc, "HAS_REALLOC");
    define_if(command, dialect->has_calloc, "HAS_CALLOC");
    define_if(command, lab->contract < CONTRACT_NULLS, "GUARD_NULL");
    define_if(command, lab->contract < CONTRACT_WHOLE, "GUARD_ZERO");
}

static enum compiled compile(struct unit *unit, const char *output, struct error *error) {
    const struct dialect *dialect = &unit->dialect;
    const char *absent = dialect->init == C_ABSENT ? "mm_init"
                         : !dialect->has_malloc    ? "mm_malloc"
                         : !dialect->has_free      ? "mm_free"
                                                   : NULL;
    struct strings command = {0};
    start_command(unit, &command);
    describe(&command, dialect);
    if (compiler_add_options(&command, unit->order.build, error) != COMPILED) {
        strings_free(&command);
        return UNAVAILABLE;
    }
    strings_split(&command, "-Wall -Wno-unused -Wno-unknown-pragmas", " ");
    add_path(&command, "-o", xstrdup(absent ? "/dev/null" : output));
    strings_add(&command, "%s", unit->copy);
    if (!absent) /* without the glue, a stray brace is still reported for what it is */
        add_path(&command, NULL, home_path("driver/module/include/glue.c"));
    strings_add(&command, "-lm");
    enum compiled result = finish_command(unit, &command, error);
    if (result == COMPILED && absent)
        error_set(error, "it defines no %s", absent);
    return result == COMPILED && absent ? REJECTED : result;
}

static enum compiled attempt(struct unit *unit, const char *text, size_t length, const char *output,
                             struct error *error) {
    if (!write_copy(unit, text, length, DIALECT_PROBE, error))
        return UNAVAILABLE;
    enum compiled result = probe(unit, error);
    /* A handout whose starter tests NDEBUG defined it for the build that was scored. */
    if (result == COMPILED && unit->dialect.lab != &LABS[LAB_OURS] && strstr(text, "def NDEBUG")) {
        unit->no_debug = true;
        result = probe(unit, error);
    }
    if (result != COMPILED)
        return result;
    return write_copy(unit, text, length, "\n", error) ? compile(unit, output, error) : UNAVAILABLE;
}

/* Some people add to their mm.h. If only that makes the file compile, it is used. */
static bool retry_with_own_header(struct unit *unit, const char *text, size_t length,
                                  const char *output) {
    char *header = path_join(unit->beside, "mm.h");
    struct unit second = *unit;
    second.own_header = true;
    second.messages = NULL;
    struct error ignored;
    bool ok = *unit->messages && is_file(header) &&
              attempt(&second, text, length, output, &ignored) == COMPILED;
    free(header);
    free(ok ? unit->messages : second.messages);
    if (ok)
        unit->messages = second.messages;
    return ok;
}

static enum compiled compile_text(struct unit *unit, const char *text, size_t length,
                                  const char *output, struct error *error) {
    if (memchr(text, '\0', length)) {
        error_set(error, "this is a binary or UTF-16 file; save it as UTF-8 text");
        return REJECTED;
    }
    if (!make_directories(unit->folder, error))
        return UNAVAILABLE;
    make_stand_ins(unit->stand_ins, text);
    enum compiled result = attempt(unit, text, length, output, error);
    if (result == REJECTED && retry_with_own_header(unit, text, length, output))
        result = COMPILED;
    if (unit->order.aloud && result != UNAVAILABLE && *unit->messages) {
        unit->messages[min_u64(strlen(unit->messages), SHOWN_OUTPUT)] = '\0';
        progress_clear();
        put_lines(stderr, "", unit->messages);
    }
    return result;
}

enum compiled module_compile(struct order order, const char *output, struct error *error) {
    size_t length;
    char *text = read_file(order.source, SOURCE_LIMIT, &length, error);
    struct unit unit = {.order = order};
    unit.folder = text ? scratch_path("unit", error) : NULL;
    enum compiled result = UNAVAILABLE;
    if (unit.folder) {
        unit.copy = path_join(unit.folder, "mm.c");
        unit.stand_ins = path_join(unit.folder, "stand-ins");
        unit.beside = path_directory(order.source);
        result = compile_text(&unit, text, length, output, error);
        remove_tree(unit.folder);
    }
    free(text);
    free(unit.folder);
    free(unit.copy);
    free(unit.stand_ins);
    free(unit.beside);
    free(unit.messages);
    return result;
}
