#include "grade/attempt.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/files.h"
#include "base/home.h"
#include "base/text.h"
#include "grade/store.h"

/* mdriver keeps to the timeout itself, and then reports. This is for one that cannot. */
static const double GRACE_SECONDS = 10;

enum { ROOM_BESIDE_THE_HEAP = 1 << 30, LARGEST_FILE = 1 << 30, LARGEST_LOG = 16 << 20 };

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

/* Hidden variants get twice the heap. ASan reserves terabytes, so it can have no limit. */
static uint64_t memory_limit(const struct rubric *rubric) {
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
    (void)rubric;
    return 0;
#else
    uint64_t heap = rubric->course.heap_limit;
    return heap < TRACE_SIZE_LIMIT ? 2 * heap + ROOM_BESIDE_THE_HEAP : 0;
#endif
}

static void add_part(struct strings *command, const char *option, const char *stem,
                     enum part part) {
    char *path = part_path(stem, part);
    strings_add(command, "%s=%s", option, path);
    free(path);
}

static struct strings command_for(const struct attempt *attempt, const struct terms *terms) {
    struct strings command = {0};
    char *driver = home_path("mdriver");
    strings_add(&command, "%s", driver);
    free(driver);
    strings_add(&command, "--take-turns");
    strings_add(&command, "--for-student");
    strings_add(&command, "--mm=%s", attempt->submission->source);
    strings_add(&command, "--course=%s", terms->course_path);
    rubric_add_options(terms->rubric, &command);
    if (attempt->m32)
        strings_add(&command, "--m32");
    add_part(&command, "--save-json", attempt->stem, PART_JSON);
    if (terms->html)
        add_part(&command, "--html", attempt->stem, PART_HTML);
    return command;
}

static bool launch(struct attempt *attempt, const struct terms *terms, struct pool *pool, int log,
                   struct error *error) {
    struct strings command = command_for(attempt, terms);
    char *work = path_join(attempt->folder, "work"),
         *settings[] = {xformat("TMPDIR=%s", work), NULL};
    struct spawn spawn = {.argv = command.items,
                          .settings = settings,
                          .directory = work,
                          .memory_limit = memory_limit(terms->rubric),
                          .file_limit = LARGEST_FILE};
    bool ok = make_directories(work, error) &&
              pool_start(pool, spawn, log, terms->rubric->timeout + GRACE_SECONDS, attempt, error);
    free(settings[0]);
    free(work);
    strings_free(&command);
    return ok;
}

bool attempt_start(struct attempt *attempt, const struct terms *terms, struct pool *pool,
                   struct error *error) {
    static unsigned made;
    char name[32];
    snprintf(name, sizeof name, "attempt%u", made++);
    attempt->folder = scratch_path(name, error);
    if (!attempt->folder || !make_directories(attempt->folder, error))
        return false;
    attempt->stem = path_join(attempt->folder, "result");
    char *path = part_path(attempt->stem, PART_TEXT);
    int log = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    bool ok = log >= 0 ? launch(attempt, terms, pool, log, error) : fail_errno(error, path);
    if (log >= 0)
        close(log);
    free(path);
    return ok;
}

static char *last_complaint(const struct attempt *attempt) {
    static const char PREFIX[] = "mdriver: ";
    size_t length;
    char *path = part_path(attempt->stem, PART_TEXT);
    char *log = read_file(path, LARGEST_LOG, &length, &(struct error){{0}});
    const char *last = "the driver ended without a report";
    for (const char *at = log; at && (at = strstr(at, PREFIX)); at++)
        last = at == log || at[-1] == '\n' ? at + strlen(PREFIX) : last;
    char *complaint = xformat("%.*s", (int)strcspn(last, "\n"), last);
    free(log);
    free(path);
    return complaint;
}

struct mark attempt_mark(const struct attempt *attempt, const struct terms *terms,
                         const struct ended_job *ended) {
    if (ended->overdue)
        return mark_of_failure("timeout", xstrdup("its driver stopped answering, and was killed"));
    if (WIFSIGNALED(ended->status))
        return mark_of_failure("driver", xformat("its driver was ended by signal %d (%s)",
                                                 WTERMSIG(ended->status),
                                                 strsignal(WTERMSIG(ended->status))));
    struct mark mark;
    char *path = part_path(attempt->stem, PART_JSON);
    bool read = mark_read(path, attempt->submission->source, terms->rubric->count_hidden, &mark);
    free(path);
    if (read)
        return mark;
    mark = mark_of_failure("driver", last_complaint(attempt));
    mark.score = mark.public_score = NAN; /* the machine's fault, such as a full disk, is no 0 */
    return mark;
}

void attempt_end(struct attempt *attempt) {
    if (attempt->folder)
        remove_tree(attempt->folder);
    free(attempt->folder);
    free(attempt->stem);
    attempt->folder = attempt->stem = NULL;
}
