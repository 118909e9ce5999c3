/* Runs commands on several mallocs in turn, and prints their median time and peak RSS. Uses wait4.
 */
#define _GNU_SOURCE
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/number.h"
#include "base/options.h"
#include "base/preload.h"
#include "base/process.h"
#include "base/rng.h"
#include "base/text.h"
#include "clock.h"

#ifdef __GLIBC__
#define LIBC_NAME "glibc"
#else
#define LIBC_NAME "libc"
#endif

enum { MAX_ROUNDS = 99, LIBC = 0, OURS = 1 };
enum measure { WALL, CPU, RSS, MEASURES };

static const char *const TITLES[MEASURES] = {"Time, ms", "CPU, ms", "Peak RSS, MiB"};

struct named {
    const char *name;
    char *value;
};

struct cell {
    double samples[MEASURES][MAX_ROUNDS];
};

struct bench {
    struct named *mallocs; /* with their LD_PRELOAD settings */
    struct named *workloads;
    size_t malloc_count, workload_count;
    uint64_t rounds;
    struct cell *cells;
};

static struct cell *cell_at(const struct bench *bench, size_t workload, size_t malloc_index) {
    return &bench->cells[workload * bench->malloc_count + malloc_index];
}

static double milliseconds(struct timeval time) {
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

static bool measure(const struct named *workload, const struct named *allocator, int output,
                    double figures[MEASURES], struct error *error) {
    char shell[] = "sh", flag[] = "-c";
    char *argv[] = {shell, flag, workload->value, NULL}, *settings[] = {allocator->value, NULL};
    const int fds[] = {-1, output, STDERR_FILENO};
    struct spawn spawn = {argv, settings, .fds = fds, .fd_count = 3, .foreground = true};
    struct rusage usage;
    int status;
    double start = clock_now();
    pid_t child = process_start(&spawn, error);
    if (child < 0)
        return false;
    if (wait4(child, &status, 0, &usage) != child || status != 0)
        return fail(error, "%s failed on %s", workload->name, allocator->name);
    figures[WALL] = (clock_now() - start) * 1e3;
    figures[CPU] = milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime);
    figures[RSS] = (double)usage.ru_maxrss / 1024;
    return true;
}

static uint64_t hash_of_file(int fd) {
    char bytes[65536];
    uint64_t hash = 0;
    ssize_t length;
    for (off_t offset = 0; (length = pread(fd, bytes, sizeof bytes, offset)) > 0; offset += length)
        hash = hash_bytes(hash, bytes, (size_t)length);
    return hash;
}

/* Each round starts with another malloc. The first starts with libc's, and compares the outputs. */
static bool run_round(struct bench *bench, size_t workload, size_t round, struct error *error) {
    uint64_t expected = 0;
    for (size_t turn = 0; turn < bench->malloc_count; turn++) {
        size_t index = (turn + round) % bench->malloc_count;
        const struct named *job = &bench->workloads[workload], *allocator = &bench->mallocs[index];
        double figures[MEASURES];
        int output = scratch_file(error);
        if (output < 0)
            return false;
        bool ok = measure(job, allocator, output, figures, error);
        uint64_t hash = round == 0 ? hash_of_file(output) : 0;
        close(output);
        if (!ok)
            return false;
        if (turn > 0 && hash != expected)
            return fail(error, "%s printed something else on %s", job->name, allocator->name);
        expected = hash;
        for (size_t i = 0; i < MEASURES; i++)
            cell_at(bench, workload, index)->samples[i][round] = figures[i];
    }
    return true;
}

static bool run_all(struct bench *bench, struct error *error) {
    bool ok = true;
    for (size_t round = 0; ok && round < bench->rounds; round++)
        for (size_t i = 0; ok && i < bench->workload_count; i++) {
            progress_show("round %zu: %s", round + 1, bench->workloads[i].name);
            ok = run_round(bench, i, round, error);
        }
    progress_clear();
    return ok;
}

static double median(const struct bench *bench, size_t workload, size_t index, enum measure what) {
    double *samples = cell_at(bench, workload, index)->samples[what];
    qsort(samples, (size_t)bench->rounds, sizeof *samples, compare_doubles);
    return (samples[(bench->rounds - 1) / 2] + samples[bench->rounds / 2]) / 2;
}

static void print_row(const struct bench *bench, size_t workload, enum measure what) {
    double best_other = INFINITY;
    printf("%-14s", bench->workloads[workload].name);
    for (size_t i = 0; i < bench->malloc_count; i++) {
        double figure = median(bench, workload, i, what);
        printf(" %9.1f", figure);
        best_other = i == OURS ? best_other : fmin(best_other, figure);
    }
    printf(" %+9.1f%%\n", 100 * (median(bench, workload, OURS, what) / best_other - 1));
}

static double mean_ratio(const struct bench *bench, size_t index, enum measure what) {
    double logs = 0;
    for (size_t i = 0; i < bench->workload_count; i++)
        logs += log(median(bench, i, index, what) / median(bench, i, LIBC, what));
    return exp(logs / (double)bench->workload_count);
}

static void print_table(const struct bench *bench, enum measure what) {
    printf("%-14s", TITLES[what]);
    for (size_t i = 0; i < bench->malloc_count; i++)
        printf(" %9s", bench->mallocs[i].name);
    printf(" %10s\n", "gap");
    for (size_t i = 0; i < bench->workload_count; i++)
        print_row(bench, i, what);
    printf("%-14s", "mean ratio");
    for (size_t i = 0; i < bench->malloc_count; i++)
        printf(" %9.3f", mean_ratio(bench, i, what));
    printf("\n\n");
}

static void print_tables(const struct bench *bench) {
    for (enum measure what = 0; what < MEASURES; what++)
        print_table(bench, what);
    printf("Each figure is the median of %s interleaved runs. The mean ratio is geometric, to %s.\n"
           "The gap is from the best of the others to %s.\n",
           count_text(bench->rounds).text, LIBC_NAME, bench->mallocs[OURS].name);
}

/* Cuts NAME=VALUE in two, in place. */
static bool split(char *text, struct named *named, struct error *error) {
    char *sign = strchr(text, '=');
    if (!sign)
        return fail(error, "%s is not NAME=VALUE", text);
    *sign = '\0';
    *named = (struct named){text, sign + 1};
    return true;
}

static bool read_names(struct bench *bench, const struct strings *libraries,
                       const struct strings *workloads, struct error *error) {
    bench->mallocs[LIBC].name = LIBC_NAME;
    for (size_t i = 0; i < libraries->count; i++) {
        struct named library;
        if (!split(libraries->items[i], &library, error) ||
            !(library.value = preload_setting(library.value, error)))
            return false;
        bench->mallocs[OURS + i] = library;
    }
    for (size_t i = 0; i < workloads->count; i++)
        if (!split(workloads->items[i], &bench->workloads[i], error))
            return false;
    return true;
}

static int compare(const struct strings *libraries, const struct strings *workloads,
                   uint64_t rounds) {
    struct error error;
    struct bench bench = {.malloc_count = libraries->count + 1, workloads->count, rounds};
    bench.mallocs = xcalloc(bench.malloc_count, sizeof *bench.mallocs);
    bench.workloads = xcalloc(bench.workload_count, sizeof *bench.workloads);
    bench.cells = xcalloc(bench.malloc_count * bench.workload_count, sizeof *bench.cells);
    int status = !read_names(&bench, libraries, workloads, &error) ? STATUS_BAD_INPUT
                 : run_all(&bench, &error)                         ? STATUS_OK
                                                                   : STATUS_FAILED;
    if (status == STATUS_OK)
        print_tables(&bench);
    else
        complain(&error);
    for (size_t i = 0; i < bench.malloc_count; i++)
        free(bench.mallocs[i].value);
    free(bench.mallocs);
    free(bench.workloads);
    free(bench.cells);
    return status;
}

int main(int argc, char **argv) {
    program_name = "compare";
    struct strings libraries = {0}, workloads = {0};
    uint64_t rounds = 5;
    const struct option_spec options[] = {
        {0, "lib", "NAME=FILE", "a malloc to run beside libc's; may repeat", .list = &libraries},
        {0, "rounds", "N", "how often to run each", .count = &rounds, .min = 1, .max = MAX_ROUNDS},
        {0},
    };
    const struct command_line line = {
        .usage = "compare --lib NAME=FILE... [--rounds N] NAME=COMMAND...",
        .about = "Runs shell commands on each malloc in turn, and prints their time and peak RSS.\n"
                 "A command must print the same on all of them.",
        .examples = "compare --lib libmlab=build/libmlab.so 'ls=ls -lR /usr/include'",
        .options = options,
    };
    int status;
    if (options_parse(&line, argc, argv, &workloads, &status))
        status = libraries.count && workloads.count
                     ? compare(&libraries, &workloads, rounds)
                     : (int)usage_error("name a library and a command");
    strings_free(&libraries);
    strings_free(&workloads);
    return finish_output(status);
}
