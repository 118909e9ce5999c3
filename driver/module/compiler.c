#include "driver/module/compiler.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/cleanup.h"
#include "base/files.h"
#include "base/home.h"
#include "base/process.h"
#include "build/gen/config.h"
#include "clock.h"
#include "driver/module/intercepted.h"

enum { COMPILE_SECONDS = 20, OUTPUT_LIMIT = 16 << 20, FIRST_STRICT_GCC = 14 };

#define COMPILE_MEMORY ((uint64_t)2 << 30)

#define WRAP(name) ",--wrap=" #name
#define WRAP_FIRST(name, ...) WRAP(name)

/* Given DWARF 5, addr2line 2.40 names the wrong file after a #line. */
static const char ALWAYS[] =
    "-std=gnu11 -gdwarf-4 -shared -fPIC -fvisibility=hidden -fno-plt -fno-strict-aliasing -fcommon "
    "-fgnu89-inline -fasynchronous-unwind-tables -U_FORTIFY_SOURCE "
    "-Wl,--eh-frame-hdr,-Bsymbolic" FORBIDDEN_CALLS(WRAP_FIRST) RESETTING_CALLS(WRAP)
        EXITING_CALLS(WRAP) ABORTING_CALLS(WRAP);

/* The kernel's flavour of ASan needs no runtime library: it only calls a function per access. */
static const char WATCHED[] = "-fsanitize=kernel-address -Wl,-O0" ACCESS_CALLS(WRAP_FIRST)
    COPYING_CALLS(WRAP) FILLING_CALLS(WRAP) OTHER_WATCHED_CALLS(WRAP);
/* A file that could opt out would have no cost. */
static const char NO_OPTING_OUT[] =
    "-U__SANITIZE_ADDRESS__ -Dno_sanitize_address=unused -D__no_sanitize_address__=unused "
    "-Dno_sanitize(...)=unused -D__no_sanitize__(...)=unused -Dno_address_safety_analysis=unused "
    "-Ddisable_sanitizer_instrumentation=unused";
static const char WATCHED_BY_GCC[] = "--param asan-instrumentation-with-call-threshold=0 "
                                     "--param asan-stack=0 --param asan-globals=0";
static const char WATCHED_BY_CLANG[] =
    "-mllvm -asan-instrumentation-with-call-threshold=0 -mllvm -asan-stack=0 "
    "-mllvm -asan-globals=0 -mllvm -asan-opt-same-temp=0";

/* Newer compilers make errors of what the labs' compilers only warned about. */
static const char LENIENT_CLANG[] =
    "-Wno-unknown-warning-option -Wno-error=implicit-function-declaration "
    "-Wno-error=implicit-int -Wno-error=int-conversion -Wno-error=return-type "
    "-Wno-error=return-mismatch -Wno-error=incompatible-pointer-types "
    "-Wno-error=incompatible-function-pointer-types";

static double deadline = INFINITY;

void compiler_set_deadline(double when) {
    deadline = when;
}

void compiler_command(struct strings *command) {
    const char *chosen = getenv("CC");
    strings_split(command, chosen && chosen[strspn(chosen, " \t")] ? chosen : BUILD_CC, " \t");
}

static bool blames_the_disk(const char *messages) {
    return strstr(messages, "No space left on device") || strstr(messages, "Disk quota exceeded") ||
           strstr(messages, "File size limit exceeded");
}

enum compiled compiler_run(const struct strings *command, char **output, struct error *error) {
    *output = NULL;
    char *scratch = scratch_path("", error);
    if (!scratch)
        return UNAVAILABLE;
    char *settings[] = {xformat("TMPDIR=%s", scratch), NULL}; /* a killed one leaves files */
    struct spawn spawn = {
        .argv = command->items, .settings = settings, .memory_limit = COMPILE_MEMORY};
    struct captured run;
    double seconds = fmin(COMPILE_SECONDS, deadline - clock_now());
    bool started = process_capture(&spawn, seconds, OUTPUT_LIMIT, &run, error);
    free(settings[0]);
    free(scratch);
    if (!started) {
        error_set(error, "%s; install a C compiler, or name one in CC", error->text);
        return UNAVAILABLE;
    }
    *output = run.output;
    if (run.timed_out)
        error_set(error, "the compiler did not finish in %.3g s", fmax(seconds, 0));
    else if (run.status != 0)
        error_set(error, "%s", run.output);
    if (run.status == 0 && !run.timed_out)
        return COMPILED;
    return blames_the_disk(run.output) ? UNAVAILABLE : REJECTED;
}

/* Compiles a text of our own. Its failure is the machine's fault. */
static char *try_text(const char *text, const char *options, struct error *error) {
    char *path = scratch_path("probe.c", error), *output = NULL;
    struct strings command = {0};
    if (path && write_file(path, text, strlen(text), error)) {
        compiler_command(&command);
        strings_split(&command, options, " ");
        strings_add(&command, "%s", path);
        if (compiler_run(&command, &output, error) != COMPILED) {
            free(output);
            output = NULL;
        }
    }
    strings_free(&command);
    free(path);
    return output;
}

static struct {
    bool known, is_clang;
    long gcc_version;
} identity;

static bool identify(struct error *error) {
    if (identity.known)
        return true;
    char *output = try_text("version __GNUC__ __clang__\n", "-E -P", error);
    const char *version = output ? strstr(output, "version ") : NULL;
    if (version) {
        identity.is_clang = !strstr(version, "__clang__");
        identity.gcc_version = strtol(version + strlen("version "), NULL, 10);
    }
    free(output);
    identity.known = version != NULL;
    return identity.known ||
           fail(error, "the C compiler does not work: %s", output ? "no output" : error->text);
}

enum compiled compiler_add_options(struct strings *command, enum build build, struct error *error) {
    if (!identify(error))
        return UNAVAILABLE;
    strings_split(command, ALWAYS, " ");
    strings_add(command, build == BUILD_PLAIN || build == BUILD_COUNTED ? "-O2" : "-O0");
    if (identity.is_clang)
        strings_split(command, LENIENT_CLANG, " ");
    else if (identity.gcc_version >= FIRST_STRICT_GCC)
        strings_add(command, "-fpermissive");
    if (build == BUILD_COUNTED || build == BUILD_BLAME) {
        strings_split(command, WATCHED, " ");
        strings_split(command, NO_OPTING_OUT, " ");
        strings_split(command, identity.is_clang ? WATCHED_BY_CLANG : WATCHED_BY_GCC, " ");
    }
    if (build == BUILD_BLAME) {
        strings_add(command, "-fno-builtin");
        strings_add(command, "-fsanitize-coverage=trace-pc%s",
                    identity.is_clang ? ",no-prune" : "");
    }
    return COMPILED;
}

bool compiler_has_32_bits(struct error *error) {
    if (!identify(error))
        return false;
    char *output =
        try_text("#include <stdio.h>\n#include <errno.h>\nint main(void) { return 0; }\n",
                 "-m32 -o /dev/null", error);
    char *worker = home_path("build/worker32");
    bool compiles = output != NULL, has_worker = is_file(worker);
    free(output);
    free(worker);
    if (!compiles)
        return fail(error,
                    "the compiler cannot make 32-bit programs. On x86-64, install the package "
                    "gcc-multilib (Debian, Ubuntu) or glibc-devel.i686 (Fedora), and build "
                    "the lab again");
    return has_worker || fail(error, "the lab was built before gcc-multilib was installed, so it "
                                     "has no 32-bit worker; run make again");
}
