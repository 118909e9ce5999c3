#include "driver/link.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/files.h"
#include "base/process.h"
#include "clock.h"

enum { TICK_MILLISECONDS = 20, MOST_LAST_READS = 64 };

/* After SIGALRM, the time that a worker has to say where it was. */
static const double GRACE_SECONDS = 0.5;

/* Loading may wait for a slow disk, however little patience is left for calls. */
static const double LOADING_SECONDS = 5;

/* The checker's own work between two calls can be long: it may fill gigabytes. */
static const double CHECKER_SECONDS = 300;

/* ---- Starting ---- */

int mailbox_file(const struct job *job, struct error *error) {
    struct mailbox mailbox = {.job = *job, .progress.op = NO_OP};
    int fd = scratch_file(error);
    if (fd >= 0 && !write_all(fd, &mailbox, sizeof mailbox)) {
        error_set_errno(error, "cannot write a temporary file");
        close(fd);
        return -1;
    }
    return fd;
}

static bool map_mailbox(struct link *link, int fd, struct error *error) {
    void *mapped = mmap(NULL, sizeof *link->mailbox, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    link->mailbox = mapped == MAP_FAILED ? NULL : mapped;
    return link->mailbox || fail_errno(error, "cannot map a temporary file");
}

static void close_once(int *fd) {
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

bool link_start(struct link *link, char *worker, char *const *environment, const struct job *job,
                int plan, struct error *error) {
    int mailbox = mailbox_file(job, error);
    int channel[2] = {-1, -1}, output[2] = {-1, -1}, events[2] = {-1, -1};
    pid_t pid = -1;
    if (mailbox >= 0 && map_mailbox(link, mailbox, error) && process_socket_pair(channel, error) &&
        process_pipe(output, error) && (!link->sink.take || process_pipe(events, error))) {
        const int fds[FD_COUNT] = {-1, output[1], output[1], channel[1], mailbox, plan, events[1]};
        struct spawn spawn = {.argv = (char *[]){worker, NULL},
                              .settings = environment,
                              .fds = fds,
                              .fd_count = FD_COUNT};
        pid = process_start(&spawn, error);
    }
    close_once(&mailbox);
    close_once(&channel[1]);
    close_once(&output[1]);
    close_once(&events[1]);
    link->channel = channel[0];
    link->output = output[0];
    link->events = events[0];
    link->pid = pid > 0 ? pid : 0;
    if (!link->pid)
        link_close(link);
    return pid > 0;
}

void link_close(struct link *link) {
    if (link->pid)
        process_stop(link->pid);
    if (link->mailbox)
        munmap(link->mailbox, sizeof *link->mailbox);
    link->pid = 0;
    link->mailbox = NULL;
    close_once(&link->channel);
    close_once(&link->output);
    close_once(&link->events);
}

/* ---- Listening ---- */

static void read_output(struct link *link) {
    char bytes[1 << 16];
    ssize_t got = read(link->output, bytes, sizeof bytes);
    if (got == 0)
        close_once(&link->output);
    else if (got > 0 && link->relay)
        relay_add(link->relay, bytes, (size_t)got);
}

static void read_events(struct link *link) {
    struct event events[2730];
    char *bytes = memcpy(events, link->torn, link->torn_length);
    ssize_t got = read(link->events, bytes + link->torn_length, sizeof events - link->torn_length);
    if (got == 0)
        close_once(&link->events);
    if (got <= 0)
        return;
    size_t length = link->torn_length + (size_t)got, count = length / sizeof *events;
    link->torn_length = length % sizeof *events;
    memcpy(link->torn, bytes + length - link->torn_length, link->torn_length);
    link->sink.take(link->sink.context, events, count);
}

enum heard { HEARD_NOTHING, HEARD_STREAMS, HEARD_CHANNEL };

static enum heard listen_once(struct link *link, int channel, int milliseconds) {
    struct pollfd fds[] = {{.fd = link->output, .events = POLLIN},
                           {.fd = link->events, .events = POLLIN},
                           {.fd = channel, .events = POLLIN}};
    if (poll(fds, 3, milliseconds) <= 0)
        return HEARD_NOTHING;
    if (fds[0].revents)
        read_output(link);
    if (fds[1].revents)
        read_events(link);
    return fds[2].revents ? HEARD_CHANNEL : HEARD_STREAMS;
}

/* What was written before the answer, or before the end, may still be in the pipes. */
static void drain(struct link *link) {
    for (int i = 0; i < MOST_LAST_READS && listen_once(link, -1, 0) != HEARD_NOTHING; i++)
        continue;
}

/* ---- Waiting ---- */

struct watchdog {
    uint32_t beat, op;
    double last_look, still_for;
};

/* A long gap between two looks counts for little: we were stopped, or our own output was. */
static double time_in_one_place(struct watchdog *dog, const struct progress *progress) {
    uint32_t beat = progress->beat, op = progress->op;
    double now = clock_now(), gap = fmin(now - dog->last_look, 5e-3 * TICK_MILLISECONDS);
    dog->still_for = beat == dog->beat && op == dog->op ? dog->still_for + gap : 0;
    dog->beat = beat;
    dog->op = op;
    dog->last_look = now;
    return dog->still_for;
}

static int stop(struct link *link) {
    int status = process_stop(link->pid);
    link->pid = 0;
    drain(link);
    return status;
}

/* Only the wait status is beyond forging, so it fills in what the worker did not say. */
static enum ending settle_failure(struct link *link, bool hung) {
    for (double end = clock_now() + GRACE_SECONDS; !process_ended(link->pid) && clock_now() < end;)
        listen_once(link, -1, 1);
    int status = stop(link);
    struct verdict *verdict = &link->mailbox->verdict;
    if (hung) {
        verdict->kind = FAIL_TIMEOUT;
    } else if (verdict->kind == FAIL_NONE || verdict->kind >= FAIL_KINDS) {
        verdict->kind = WIFSIGNALED(status) ? FAIL_CRASH : FAIL_EXIT;
        verdict->detail = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
        verdict->block.offset = NO_OFFSET;
    }
    return ENDED_IN_FAILURE;
}

/* An answer that comes from within an allocator's call is not the checker's. */
static enum ending take_answer(struct link *link, enum request request) {
    char answer;
    bool in_call = link->mailbox->progress.beat % 2 && request != REQUEST_TIME;
    if (read(link->channel, &answer, 1) != 1 || answer != (char)request || in_call)
        return settle_failure(link, false);
    drain(link);
    return ENDED_WELL;
}

enum ending link_request(struct link *link, enum request request) {
    if (send(link->channel, &(char){(char)request}, 1, MSG_NOSIGNAL) != 1)
        return settle_failure(link, false);
    double patience = request == REQUEST_LOAD ? LOADING_SECONDS : link->patience;
    struct watchdog dog = {.last_look = clock_now()};
    while (link->deadline == 0 || dog.last_look < link->deadline) {
        enum heard heard = listen_once(link, link->channel, TICK_MILLISECONDS);
        if (heard == HEARD_CHANNEL)
            return take_answer(link, request);
        if (heard == HEARD_NOTHING && process_ended(link->pid)) /* a child of its has the channel */
            return settle_failure(link, false);
        double still_for = time_in_one_place(&dog, &link->mailbox->progress);
        if (still_for >= (dog.beat % 2 ? patience : CHECKER_SECONDS)) {
            kill(link->pid, SIGALRM);
            return settle_failure(link, true);
        }
    }
    stop(link);
    return ENDED_BY_DEADLINE;
}
