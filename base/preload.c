#include "base/preload.h"

#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/process.h"

static bool loader_misreads(const char *path) {
    return strpbrk(path, " :$") != NULL;
}

static char *temporary_folder; /* of the links, once there is one */

/* TMPDIR is passed over if its own name would be misread. */
static bool make_temporary_folder(struct error *error) {
    const char *root = getenv("TMPDIR");
    root = root && *root == '/' && !loader_misreads(root) ? root : "/tmp";
    char *folder = path_join(root, "malloclab-XXXXXX");
    if (!mkdtemp(folder)) {
        free(folder);
        return fail(error, "cannot make a temporary folder in %s: %s", root, strerror(errno));
    }
    cleanup_add_path(temporary_folder = folder);
    return true;
}

static char *plain_link_to(const char *target, struct error *error) {
    static unsigned links;
    if (!temporary_folder && !make_temporary_folder(error))
        return NULL;
    char *link = xformat("%s/preload%u.so", temporary_folder, links++);
    if (symlink(target, link) == 0)
        return link;
    error_set_errno(error, link);
    free(link);
    return NULL;
}

char *preload_setting(const char *library, struct error *error) {
    char *real = realpath(library, NULL);
    if (!real) {
        error_set_errno(error, library);
        return NULL;
    }
    char *path = loader_misreads(real) ? plain_link_to(real, error) : xstrdup(real);
    const char *others = getenv("LD_PRELOAD");
    others = others ? others : "";
    char *setting = path ? xformat("LD_PRELOAD=%s%s%s", path, *others ? ":" : "", others) : NULL;
    free(path);
    free(real);
    return setting;
}

/* The first bytes of an ELF file, and the few places in them that matter here. */
struct elf_start {
    unsigned char bytes[4096];
};

enum { ELF_CLASS = 4, ELF_ORDER = 5, ELF_MACHINE = 18, ELF_CLASS_64 = 2, ELF_BIG_ENDIAN = 2 };
enum { SEGMENT_INTERPRETER = 3 };

static bool read_elf_start(const char *path, struct elf_start *elf) {
    *elf = (struct elf_start){{0}};
    FILE *file = fopen(path, "rb");
    size_t length = file ? fread(elf->bytes, 1, sizeof elf->bytes, file) : 0;
    if (file)
        fclose(file);
    return length > 0 && memcmp(elf->bytes, "\177ELF", 4) == 0;
}

static uint64_t elf_number(const struct elf_start *elf, uint64_t offset, unsigned width) {
    uint64_t value = 0;
    bool big_endian = elf->bytes[ELF_ORDER] == ELF_BIG_ENDIAN;
    for (unsigned i = 0; i < width; i++)
        value = value << 8 | elf->bytes[offset + (big_endian ? i : width - 1 - i)];
    return value;
}

/* Whether the table of segments is in sight, and names no loader. */
static bool is_static(const struct elf_start *elf) {
    bool wide = elf->bytes[ELF_CLASS] == ELF_CLASS_64;
    uint64_t offset = wide ? elf_number(elf, 32, 8) : elf_number(elf, 28, 4); /* e_phoff */
    uint64_t step = elf_number(elf, wide ? 54 : 42, 2);                       /* e_phentsize */
    uint64_t count = elf_number(elf, wide ? 56 : 44, 2);                      /* e_phnum */
    for (; count > 0; count--, offset += step)
        if (offset > sizeof elf->bytes - 4 || elf_number(elf, offset, 4) == SEGMENT_INTERPRETER)
            return false;
    return true;
}

static bool same_machine(const struct elf_start *a, const struct elf_start *b) {
    return a->bytes[ELF_CLASS] == b->bytes[ELF_CLASS] &&
           elf_number(a, ELF_MACHINE, 2) == elf_number(b, ELF_MACHINE, 2);
}

bool preload_check(const char *library, const char *command, struct error *error) {
    char *path = find_program(command);
    if (!path)
        return fail(error, "cannot run %s: %s", command,
                    strchr(command, '/') && access(command, F_OK) == 0
                        ? "it is not an executable file"
                        : "there is no such program");
    struct elf_start program, ours;
    bool known = read_elf_start(path, &program) && read_elf_start(library, &ours);
    free(path);
    if (known && is_static(&program))
        return fail(error,
                    "%s is statically linked, so its malloc cannot be replaced or watched; "
                    "link it without -static",
                    command);
    if (known && !same_machine(&program, &ours))
        return fail(error, "%s and %s are built for different machines, such as 32-bit and 64-bit",
                    command, path_name(library));
    return true;
}

static const int PASSED_ON[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2};
static volatile sig_atomic_t child, early_signal;

/* What the terminal sends reaches the child by itself, and has no sending process. */
static void pass_on(int number, siginfo_t *info, void *context) {
    (void)context;
    if (child <= 0)
        early_signal = number;
    else if (number == SIGHUP || (info->si_pid != 0 && info->si_pid != child))
        kill(child, number);
}

bool preload_run(char *const *argv, char *const *settings, int *wait_status, struct error *error) {
    struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigaction old[COUNT_OF(PASSED_ON)];
    child = early_signal = 0;
    for (size_t i = 0; i < COUNT_OF(PASSED_ON); i++)
        if (sigaction(PASSED_ON[i], NULL, &old[i]) == 0 && old[i].sa_handler != SIG_IGN)
            sigaction(PASSED_ON[i], &action, NULL);
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, the status would be lost */
    struct spawn spawn = {.argv = argv, .settings = settings, .foreground = true};
    child = process_start(&spawn, error);
    if (child > 0 && early_signal)
        kill(child, early_signal);
    while (child > 0 && waitpid(child, wait_status, 0) < 0 && errno == EINTR)
        continue;
    for (size_t i = 0; i < COUNT_OF(PASSED_ON); i++)
        sigaction(PASSED_ON[i], &old[i], NULL);
    return child > 0;
}

static void remove_scratch_folder(void) {
    struct error ignored;
    char *inside = scratch_path("file", &ignored);
    char *folder = inside ? path_directory(inside) : NULL;
    if (folder)
        cleanup_remove_path(folder);
    free(folder);
    free(inside);
}

int preload_mimic(int wait_status) {
    if (!WIFSIGNALED(wait_status))
        return WEXITSTATUS(wait_status);
    if (temporary_folder)
        cleanup_remove_path(temporary_folder);
    remove_scratch_folder();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); /* a core file should be the command's */
    signal(WTERMSIG(wait_status), SIG_DFL);
    raise(WTERMSIG(wait_status));
    return 128 + WTERMSIG(wait_status);
}
