#include "grade/batch.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/files.h"
#include "base/text.h"
#include "grade/attempt.h"
#include "grade/fingerprint.h"
#include "grade/store.h"

/* Leaves room for a suffix in the name of a file. */
enum { LONGEST_STEM = 250 };

struct task {
    struct attempt attempt; /* first, so that a job's owner is its task too */
    char *stem;             /* in the store */
    char *out;              /* its stem in the folder of --out, or NULL */
    uint64_t key;
    bool has_key;
};

struct batch {
    const struct batch_options *options;
    struct terms terms;
    struct pool pool;
    char *store;
    uint64_t slot, basis; /* hashes: of the options; and of those, the traces and the tools */
    bool has_32_bits;
    struct task *tasks;
    size_t *queue; /* of tasks to start */
    size_t queued, started, total, done, reused;
    struct error *error;
};

/* ---- Setting up ---- */

/* Each driver runs in a folder of its own, so it needs absolute paths. */
static bool write_course(struct batch *batch) {
    const struct suite *suite = &batch->terms.rubric->suite;
    struct strings paths = {0};
    char *here = realpath(".", NULL);
    for (size_t i = 0; i < suite->count; i++) {
        const char *name = suite->traces[i].name;
        bool absolute = name[0] == '/' || !here;
        strings_add(&paths, "%s%s%s", absolute ? "" : here, absolute ? "" : "/", name);
    }
    char *text = rubric_course_text(batch->terms.rubric, &paths, batch->error);
    bool ok = text && (batch->terms.course_path = scratch_path("course", batch->error)) &&
              write_file(batch->terms.course_path, text, strlen(text), batch->error);
    batch->slot = fingerprint_text(0, ok ? text : "");
    free(text);
    free(here);
    strings_free(&paths);
    return ok;
}

static bool take_fingerprints(struct batch *batch) {
    struct strings options = {0};
    rubric_add_options(batch->terms.rubric, &options);
    for (size_t i = 0; i < options.count; i++)
        batch->slot = fingerprint_text(batch->slot, options.items[i]);
    strings_free(&options);
    batch->has_32_bits = compiler_has_32_bits(&(struct error){{0}});
    batch->basis = fingerprint_suite(batch->slot + batch->has_32_bits, &batch->terms.rubric->suite);
    return fingerprint_tools(&batch->basis, batch->error);
}

/* ---- One submission ---- */

static bool take_key(const struct batch *batch, const struct task *task, uint64_t *key) {
    *key = batch->basis;
    return fingerprint_source(key, task->attempt.submission->source);
}

/* A part's key covers its own contents too, so one that is lost or changed is not used. */
static uint64_t key_of_part(const struct task *task, enum part part) {
    const char *stem = part == PART_HTML ? task->out : task->stem;
    char *path = stem ? part_path(stem, part) : NULL;
    uint64_t key = path ? fingerprint_file(task->key, path) : 0;
    free(path);
    return key;
}

static enum part count_parts(const struct batch *batch) {
    return batch->terms.html ? PARTS : PART_HTML;
}

static bool reuse(const struct batch *batch, const struct task *task) {
    struct submission *submission = task->attempt.submission;
    bool holds = !batch->options->fresh && task->has_key;
    for (enum part part = 0; holds && part < count_parts(batch); part++)
        holds = store_has(task->stem, part, key_of_part(task, part));
    if (!holds)
        return false;
    char *path = part_path(task->stem, PART_JSON);
    bool read =
        mark_read(path, submission->source, batch->terms.rubric->count_hidden, &submission->mark);
    free(path);
    return submission->mark.reused = read;
}

static bool write_cause(const char *stem, const struct mark *mark, struct error *error) {
    char *path = part_path(stem, PART_TEXT), *html = part_path(stem, PART_HTML);
    char *text = xformat("Not graded: %s.\n", mark->cause);
    unlink(html);
    bool ok = write_file(path, text, strlen(text), error);
    free(text);
    free(html);
    free(path);
    return ok;
}

static bool finish(struct batch *batch, const struct task *task) {
    const struct mark *mark = &task->attempt.submission->mark;
    batch->done++;
    if (!task->out)
        return true;
    return mark->report.type == JSON_NULL
               ? write_cause(task->out, mark, batch->error)
               : copy_part(task->stem, task->out, PART_TEXT, batch->error);
}

/* A source that changed while it was graded has a result that belongs to neither version. */
static bool seal(const struct batch *batch, const struct task *task) {
    uint64_t key;
    bool holds = task->has_key && task->attempt.submission->mark.report.type != JSON_NULL &&
                 take_key(batch, task, &key) && key == task->key;
    struct keys keys = {{0}};
    for (enum part part = 0; holds && part < count_parts(batch); part++)
        keys.of[part] = key_of_part(task, part);
    return !holds || store_seal(task->stem, keys, batch->error);
}

static bool admit(struct batch *batch, size_t index, struct submission *submission) {
    struct task *task = &batch->tasks[index];
    task->attempt.submission = submission;
    if (batch->options->out)
        task->out = xformat("%s/%.*s", batch->options->out, LONGEST_STEM, submission->name);
    if (!submission->source) {
        submission->mark = mark_of_failure("no-source", xstrdup(submission->remark));
        return finish(batch, task);
    }
    task->stem = store_stem(batch->store, submission->source, batch->slot);
    task->has_key = take_key(batch, task, &task->key);
    if (reuse(batch, task)) {
        batch->reused++;
        return finish(batch, task);
    }
    batch->queue[batch->queued++] = index;
    return true;
}

static bool take_result(struct batch *batch, const struct ended_job *ended) {
    struct task *task = ended->owner;
    struct attempt *attempt = &task->attempt;
    struct mark *kept = &attempt->submission->mark,
                mark = attempt_mark(attempt, &batch->terms, ended);
    bool ok = true, keeping = !attempt->m32 || mark_is_better(&mark, kept);
    mark_free(keeping ? kept : &mark);
    if (keeping) {
        *kept = mark;
        ok = store_put(task->stem, attempt->stem, batch->error) &&
             (!batch->terms.html || copy_part(attempt->stem, task->out, PART_HTML, batch->error));
    }
    attempt_end(attempt);
    if (attempt->m32 || !batch->has_32_bits || !mark_may_need_32_bits(kept))
        return ok && seal(batch, task) && finish(batch, task);
    attempt->m32 = true;
    batch->queue[--batch->started] = (size_t)(task - batch->tasks); /* it is next */
    return ok;
}

/* ---- The whole ---- */

static const int STOPPING_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t stopped_by;

static void note_signal(int number) {
    stopped_by = number;
}

static void catch_signals(struct sigaction *old) {
    for (size_t i = 0; i < COUNT_OF(STOPPING_SIGNALS); i++) {
        sigaction(STOPPING_SIGNALS[i], NULL, &old[i]);
        if (old[i].sa_handler != SIG_IGN)
            sigaction(STOPPING_SIGNALS[i],
                      &(struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART}, NULL);
    }
}

static void release_signals(const struct batch *batch, const struct sigaction *old) {
    for (size_t i = 0; i < COUNT_OF(STOPPING_SIGNALS); i++)
        sigaction(STOPPING_SIGNALS[i], &old[i], NULL);
    if (stopped_by && batch->options->lasting)
        say("stopped with %zu of %zu graded; the same command goes on from there", batch->done,
            batch->total);
    if (stopped_by)
        raise(stopped_by);
}

static bool step(struct batch *batch) {
    while (batch->started < batch->queued && pool_has_room(&batch->pool)) {
        struct task *task = &batch->tasks[batch->queue[batch->started++]];
        if (!attempt_start(&task->attempt, &batch->terms, &batch->pool, batch->error))
            return false;
    }
    const struct attempt *oldest = batch->pool.jobs[0].owner;
    progress_show("%zu of %zu graded; now %s", batch->done, batch->total, oldest->submission->name);
    struct ended_job ended;
    return !pool_step(&batch->pool, &ended) || take_result(batch, &ended);
}

static bool run_queue(struct batch *batch) {
    struct sigaction old[COUNT_OF(STOPPING_SIGNALS)];
    catch_signals(old);
    pool_open(&batch->pool, (size_t)batch->options->jobs);
    bool ok = true;
    while (ok && !stopped_by && batch->done < batch->total)
        ok = step(batch);
    pool_close(&batch->pool);
    progress_clear();
    release_signals(batch, old);
    return ok;
}

static void batch_free(struct batch *batch) {
    for (size_t i = 0; i < batch->total; i++) {
        attempt_end(&batch->tasks[i].attempt);
        free(batch->tasks[i].stem);
        free(batch->tasks[i].out);
    }
    free(batch->tasks);
    free(batch->queue);
    free(batch->store);
    free(batch->terms.course_path);
}

bool batch_run(struct roster *roster, const struct rubric *rubric,
               const struct batch_options *options, struct error *error) {
    struct batch batch = {.options = options,
                          .terms = {.rubric = rubric, .html = options->html},
                          .tasks = xcalloc(roster->count, sizeof *batch.tasks),
                          .queue = xcalloc(roster->count, sizeof *batch.queue),
                          .total = roster->count,
                          .error = error};
    bool ok = write_course(&batch) && take_fingerprints(&batch) &&
              (!options->out || make_directories(options->out, error)) &&
              (batch.store = store_open(options->lasting, error));
    for (size_t i = 0; ok && i < roster->count; i++)
        ok = admit(&batch, i, &roster->items[i]);
    if (ok && batch.reused > 0)
        say("%zu of %zu results are from an earlier run; --fresh grades them again", batch.reused,
            batch.total);
    ok = ok && run_queue(&batch);
    batch_free(&batch);
    return ok;
}
