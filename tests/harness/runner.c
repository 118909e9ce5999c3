/* Runs the unit tests linked into it, and every test_NAME() function of tests/cli/FILE.sh, a few
 * at a time, each in its own process group and folder. Arguments pick tests by part of their
 * name. TEST_JOBS sets how many run at once, and TEST_SECONDS how long one may take. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/files.h"
#include "base/home.h"
#include "base/lines.h"
#include "base/number.h"
#include "base/process.h"
#include "base/text.h"
#include "clock.h"
#include "tests/check.h"

struct test {
    char *name;         /* FILE/NAME */
    void (*body)(void); /* a unit test, or else: */
    char *script, *function;
    char *folder, *log;
    pid_t pid; /* while it runs */
    double started;
};

static struct test *tests;
static size_t test_count;
static unsigned passed, failed, skipped;

static char *test_name(const char *file, const char *name) {
    return xformat("%.*s/%s", (int)strcspn(path_name(file), "."), path_name(file), name);
}

void test_register(const char *file, const char *name, void (*body)(void)) {
    PUSH(tests, test_count, (struct test){.name = test_name(file, name), .body = body});
}

static bool register_script(const char *path, struct error *error) {
    struct lines lines;
    if (!lines_open(&lines, path, error))
        return false;
    while (lines_next(&lines, error)) {
        if (!starts_with(lines.text, "test_") || !strstr(lines.text, "()"))
            continue;
        char *function = xformat("%.*s", (int)strcspn(lines.text, " ("), lines.text);
        struct test test = {.name = test_name(path, function + strlen("test_")),
                            .script = xstrdup(path),
                            .function = function};
        PUSH(tests, test_count, test);
    }
    lines_close(&lines);
    return !lines.failed;
}

static bool register_scripts(struct error *error) {
    struct strings names = {0};
    char *folder = home_path("tests/cli");
    bool ok = list_directory(folder, &names, error);
    for (size_t i = 0; ok && i < names.count; i++) {
        char *path = path_join(folder, names.items[i]);
        ok = !ends_with(path, ".sh") || register_script(path, error);
        free(path);
    }
    strings_free(&names);
    free(folder);
    return ok;
}

static _Noreturn void become_test(const struct test *test) {
    setpgid(0, 0);
    int log = open(test->log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    CHECK(log >= 0 && dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0);
    close(log);
    CHECK(freopen("/dev/null", "r", stdin) && chdir(test->folder) == 0);
    if (test->body) {
        test->body();
        exit(0);
    }
    execlp("sh", "sh", "-euc", ". \"$ROOT/tests/lib.sh\"; . \"$0\"; \"$1\"", test->script,
           test->function, (char *)NULL);
    _exit(127);
}

static bool start(struct test *test, struct error *error) {
    char name[32];
    snprintf(name, sizeof name, "t%td", test - tests);
    test->folder = scratch_path(name, error);
    if (!test->folder || !make_directories(test->folder, error))
        return false;
    test->log = xformat("%s.log", test->folder);
    test->started = clock_now();
    fflush(stdout);
    test->pid = fork();
    if (test->pid < 0)
        return fail_errno(error, "fork");
    if (test->pid == 0)
        become_test(test);
    cleanup_add_group(test->pid);
    return true;
}

static void finish(struct test *test, bool timed_out) {
    int status = process_stop(test->pid);
    test->pid = 0;
    bool skip = WIFEXITED(status) && WEXITSTATUS(status) == TEST_SKIPPED;
    ++*(status == 0 ? &passed : skip ? &skipped : &failed);
    printf("%-4s %s", status == 0 ? "ok" : skip ? "skip" : "FAIL", test->name);
    if (WIFSIGNALED(status))
        printf(" (%s)", timed_out ? "timed out" : strsignal(WTERMSIG(status)));
    double seconds = clock_now() - test->started;
    printf(seconds >= 1 ? " (%.1f s)\n" : "\n", seconds);
    struct error error;
    size_t length;
    char *log = status == 0 ? NULL : read_file(test->log, 1 << 24, &length, &error);
    if (log && length)
        put_lines(stdout, "       ", log + length - min_u64(length, 6000));
    free(log);
    remove_tree(test->folder);
}

static uint64_t setting(const char *name, uint64_t usual) {
    const char *text = getenv(name);
    uint64_t value;
    return text && parse_count(text, &value) && value > 0 ? value : usual;
}

/* Returns once no more than `most` tests are running. */
static void wait_until_running(size_t most) {
    double allowed = (double)setting("TEST_SECONDS", 300);
    for (;;) {
        size_t running = 0;
        for (struct test *test = tests; test < tests + test_count; test++) {
            bool late = test->pid && clock_now() - test->started > allowed;
            if (late || (test->pid && process_ended(test->pid)))
                finish(test, late);
            running += test->pid != 0;
        }
        if (running <= most)
            return;
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    }
}

static bool wanted(const struct test *test, int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (strstr(test->name, argv[i]))
            return true;
    return argc == 1;
}

int main(int argc, char **argv) {
    struct error error;
    if (!home_find("./mlab", &error) || !register_scripts(&error))
        return (int)complain(&error);
    char *root = realpath(".", NULL);
    setenv("ROOT", root, 1);
    free(root);
    for (struct test *test = tests; test < tests + test_count; test++) {
        if (!wanted(test, argc, argv))
            continue;
        wait_until_running((size_t)setting("TEST_JOBS", 2) - 1);
        if (!start(test, &error))
            return (int)complain(&error);
    }
    wait_until_running(0);
    printf("%u passed, %u failed", passed, failed);
    printf(skipped ? ", %u skipped\n" : "\n", skipped);
    return failed || passed + skipped == 0;
}
