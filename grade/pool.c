#include "grade/pool.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/platform.h"
#include "clock.h"

enum { TICK_MILLISECONDS = 200, MOST_SWEEPS = 100 };

/* Jobs that wait hold memory and are lost to Ctrl-C, so there are at most so many for each CPU. */
enum { JOBS_A_CPU = 2 };

/* ---- Strays: descendants that left their process group, and lost their parent ---- */

static void note_inherited(pid_t child, void *context) {
    struct pool *pool = context;
    PUSH(pool->inherited, pool->inherited_count, child);
}

struct sweep {
    const struct pool *pool;
    bool found;
};

static void kill_if_stray(pid_t child, void *context) {
    struct sweep *sweep = context;
    for (size_t i = 0; i < sweep->pool->count; i++)
        if (sweep->pool->jobs[i].pid == child)
            return;
    for (size_t i = 0; i < sweep->pool->inherited_count; i++)
        if (sweep->pool->inherited[i] == child)
            return;
    process_stop(child);
    sweep->found = true;
}

/* The children of one stray become ours as it dies. */
static void kill_strays(const struct pool *pool) {
    struct sweep sweep = {pool, true};
    for (int i = 0; i < MOST_SWEEPS && sweep.found; i++) {
        sweep.found = false;
        platform_each_child(kill_if_stray, &sweep);
    }
}

/* ---- Jobs ---- */

void pool_open(struct pool *pool, size_t width) {
    *pool = (struct pool){.width = width, .last_look = clock_now()};
    pool->jobs = xcalloc(JOBS_A_CPU * width, sizeof *pool->jobs);
    platform_each_child(note_inherited, pool);
    platform_adopt_orphans();
}

static size_t count_in(const struct pool *pool, enum job_state state) {
    size_t count = 0;
    for (size_t i = 0; i < pool->count; i++)
        count += pool->jobs[i].state == state;
    return count;
}

/* Once turns have begun, all that wait have theirs before any other job starts. */
bool pool_has_room(const struct pool *pool) {
    size_t checking = count_in(pool, JOB_CHECKING);
    return count_in(pool, JOB_TIMING) == 0 && checking < pool->width &&
           pool->count < JOBS_A_CPU * pool->width && (checking > 0 || pool->count == 0);
}

bool pool_start(struct pool *pool, struct spawn spawn, int log, double seconds, void *owner,
                struct error *error) {
    int ends[2];
    if (!process_socket_pair(ends, error))
        return false;
    spawn.fds = (const int[]){ends[1], log, log};
    spawn.fd_count = 3;
    pid_t pid = process_start(&spawn, error);
    close(ends[1]);
    if (pid > 0)
        pool->jobs[pool->count++] = (struct pool_job){owner, pid, ends[0], JOB_CHECKING, seconds};
    else
        close(ends[0]);
    return pid > 0;
}

static struct ended_job remove_job(struct pool *pool, size_t index, bool overdue) {
    struct pool_job *job = &pool->jobs[index];
    struct ended_job ended = {job->owner, process_stop(job->pid), overdue};
    close(job->socket);
    memmove(job, job + 1, (--pool->count - index) * sizeof *job);
    kill_strays(pool);
    return ended;
}

static void give_turn(struct pool *pool) {
    if (pool->count == 0 || count_in(pool, JOB_WAITING) < pool->count)
        return;
    kill_strays(pool);
    pool->jobs[0].state = JOB_TIMING;
    send(pool->jobs[0].socket, "", 1, MSG_NOSIGNAL);
}

/* A long gap between two looks counts for little, since we may have been stopped. */
static void charge_time(struct pool *pool) {
    double now = clock_now(), gap = fmin(now - pool->last_look, 5e-3 * TICK_MILLISECONDS);
    for (size_t i = 0; i < pool->count; i++)
        pool->jobs[i].seconds_left -= pool->jobs[i].state == JOB_WAITING ? 0 : gap;
    pool->last_look = now;
}

/* A socket closes only as its driver ends, whose exit status is settled by then. */
static bool hear_ending(struct pool_job *job, bool readable) {
    char byte;
    if (readable && read(job->socket, &byte, 1) != 1)
        return true;
    if (readable && job->state == JOB_CHECKING)
        job->state = JOB_WAITING;
    return process_ended(job->pid);
}

bool pool_step(struct pool *pool, struct ended_job *ended) {
    give_turn(pool);
    struct pollfd *fds = xcalloc(pool->count, sizeof *fds);
    for (size_t i = 0; i < pool->count; i++)
        fds[i] = (struct pollfd){.fd = pool->jobs[i].socket, .events = POLLIN};
    poll(fds, (nfds_t)pool->count, TICK_MILLISECONDS);
    charge_time(pool);
    bool found = false;
    for (size_t i = 0; i < pool->count && !found; i++) {
        bool over = hear_ending(&pool->jobs[i], fds[i].revents != 0);
        found = over || pool->jobs[i].seconds_left < 0;
        if (found)
            *ended = remove_job(pool, i, !over);
    }
    free(fds);
    return found;
}

void pool_close(struct pool *pool) {
    while (pool->count > 0)
        remove_job(pool, 0, true);
    free(pool->jobs);
    free(pool->inherited);
}
