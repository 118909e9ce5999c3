/* Importing logs that are damaged, or shared by threads and processes. tests/cli/import.sh has
 * the whole ones. */
#include <stdlib.h>

#include "base/files.h"
#include "base/home.h"
#include "tests/check.h"
#include "tests/mutate.h"
#include "trace/import/import.h"

static const char *const LOGS[] = {"mtrace.log", "mtrace-fork.log", "valgrind-3.19.log",
                                   "valgrind-3.27.log", "valgrind-3.19-new.log"};

static struct error error;
static struct imported last; /* its trace has been freed */

/* Returns the trace as text, or NULL. Whatever the log holds, the reader must accept that. */
static char *import_text(const char *log, size_t length, uint64_t pid) {
    struct lines lines;
    lines_from_memory(&lines, log, length, "t.log");
    bool ok = import_log(&lines, &(struct import_options){pid, TRACE_OP_LIMIT}, &last, &error);
    lines_close(&lines);
    if (!ok)
        return NULL;
    char *text;
    FILE *out = xmemstream(&text, &length);
    trace_write(&last.trace, out);
    fclose(out);
    struct trace again;
    lines_from_memory(&lines, text, length, "t.rep");
    CHECKF(trace_read_lines(&lines, &again, &error), "%s", error.text);
    CHECK_EQ(again.block_count, last.trace.block_count);
    lines_close(&lines);
    trace_free(&again);
    trace_free(&last.trace);
    return text;
}

static void expect(const char *log, uint64_t pid, const char *ops, uint64_t lost) {
    char *text = import_text(log, strlen(log), pid);
    CHECKF(text, "%s", error.text);
    CHECK_TEXT(strchr(text, 'a'), ops);
    CHECK_EQ(last.damage.calls, lost);
    free(text);
}

static bool accepts(const char *log, size_t length) {
    char *text = import_text(log, length, ANY_PID);
    bool accepted = text != NULL;
    if (!accepted)
        CHECK_CONTAINS(error.text, "t.log:");
    free(text);
    return accepted;
}

static char *fixture(const char *name, size_t *length) {
    char *folder = home_path("tests/fixtures/import"), *path = path_join(folder, name);
    char *text = read_file(path, 1 << 20, length, &error);
    CHECKF(text, "%s", error.text);
    free(folder);
    free(path);
    return text;
}

TEST(an_mtrace_caller_may_be_absent_or_look_like_a_call) {
    expect("+ 0x10 0x8\n@ ./a - 0x10 + 0x5 0x6:(f+0x1c)[0x40] + 0x20 0\n@ [0x7] - 0x10\n", ANY_PID,
           "a 0 8\na 1 0\nf 0\n", 0);
}

TEST(half_of_an_mtrace_realloc_is_counted) {
    expect("> 0x10 0x8\n< 0x10\n+ 0x20 0x9\n< 0x20\n> 0x30 0x1", ANY_PID, "a 0 8\na 1 9\n", 2);
    CHECK_EQ(last.skipped.unknown_reallocs, 1);
    CHECK_EQ(last.damage.first_line, 2);
}

TEST(impossible_numbers_in_a_log_are_counted) {
    expect("+ 0x10 0x3000000000000000\n+ 0x20 0x3000000000000000\n- 0x10\n"
           "+ 0x30 0x3000000000000000\n",
           ANY_PID, "a 0 3458764513820540928\nf 0\na 1 3458764513820540928\n", 1);
    expect("+ 0x10 0x8\n+ 0x20 0x10000000000000000\n+ 0x30 0xffffffffffffffff\n", ANY_PID,
           "a 0 8\n", 2);
    expect("--1-- malloc(8) = 0x10\n--1-- malloc(18446744073709551616) = 0x20\n", ANY_PID,
           "a 0 8\n", 1);
}

TEST(a_programs_own_output_in_a_valgrind_log_is_passed_over) {
    expect("malloc(5) = 0x50\n50% done--1-- malloc(8) = 0x10\nfree(0x10)\n = 0x70\n"
           "--1-- REDIR: 0x49 (libc.so.6:free) redirected to 0x48 (free)\n--1-- free(0x10)\n",
           ANY_PID, "a 0 8\nf 0\n", 0);
}

TEST(a_thread_may_come_between_a_call_and_its_result) {
    expect("--1-- malloc(8)malloc(9) = 0x20\n--1-- free(0x20)\n--1--  = 0x10\n--1-- free(0x10)\n",
           ANY_PID, "a 0 9\nf 0\na 1 8\nf 1\n", 0);
}

TEST(a_result_goes_to_the_process_that_next_starts_a_line) {
    const char *log = "--1-- malloc(8)--2-- malloc(9) = 0x10\n"
                      "--1-- realloc(0x10,80) = 0x20\n"
                      "--2-- free(0x20)\n"
                      " = 0x30\n"
                      "--1-- realloc(0x0,7)--2-- free(0x0)\n"
                      "malloc(7) = 0x40\n"
                      "--1-- free(0x30)\n";
    expect(log, 1, "a 0 8\nr 0 80\na 1 7\nf 0\n", 0);
    expect(log, 2, "a 0 9\nf 0\n", 0);
    CHECK_EQ(last.damage.guessed, 0);
}

TEST(results_that_nothing_tells_apart_are_counted) {
    expect("--1-- malloc(8)--2-- malloc(9) = 0x10\n = 0x20\n--2-- free(0x20)\n", 2, "a 0 9\nf 0\n",
           0);
    CHECK_EQ(last.damage.guessed, 2);
}

TEST(calls_that_never_get_a_result_are_counted) {
    char *log;
    size_t length;
    FILE *out = xmemstream(&log, &length);
    for (int pid = 2; pid < 202; pid++)
        fprintf(out, "--%d-- malloc(5)", pid);
    fputs("--1-- malloc(8) = 0x10\n--1-- free(0x10)\n", out);
    fclose(out);
    expect(log, ANY_PID, "a 0 8\nf 0\n", 200);
    free(log);
}

TEST(a_log_cut_anywhere_gives_the_start_of_its_trace) {
    size_t length, accepted = 0;
    char *log = fixture("mtrace.log", &length), *whole = import_text(log, length, ANY_PID);
    for (size_t cut = 0; cut < length; cut += 3) {
        char *text = import_text(log, cut, ANY_PID);
        const char *ops = text ? strchr(text, 'a') : "";
        CHECKF(strncmp(ops, strchr(whole, 'a'), strlen(ops)) == 0, "cut at %zu: %s", cut, ops);
        accepted += text != NULL;
        free(text);
    }
    CHECK(accepted > length / 4);
    free(whole);
    free(log);
}

TEST(fuzzed_logs_give_a_valid_trace_or_an_error) {
    for (size_t i = 0; i < COUNT_OF(LOGS); i++) {
        size_t length;
        char *log = fixture(LOGS[i], &length);
        fuzz(log, length, 300, accepts);
        free(log);
    }
    const char *shared = "--1-- malloc(8)--2-- malloc(9)--3-- realloc(0x0,7) = 0x10\n = 0x20\n"
                         "--2--  = 0x30\n--1-- calloc(2,3)--3-- free(0x20)\n = 0x40\n";
    fuzz(shared, strlen(shared), 600, accepts);
}
