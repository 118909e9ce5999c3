/* The worker's main: attaches to the driver and serves its requests. */
#define _DEFAULT_SOURCE /* MAP_ANONYMOUS, MAP_NORESERVE */
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "driver/worker/worker.h"

#ifndef MAP_NORESERVE
#define MAP_NORESERVE 0
#endif

struct worker worker;

/* Pages on either side that allow no access stop an allocator's overrun short of our tables. */
static void *map_guarded(uint64_t bytes, int protection, int fd) {
    const size_t guard = 1 << 16;
    int anonymous = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    char *area = bytes > SIZE_MAX / 2
                     ? MAP_FAILED
                     : mmap(NULL, (size_t)bytes + 3 * guard, PROT_NONE, anonymous, -1, 0);
    if (area != MAP_FAILED)
        area = mmap(area + guard, bytes ? (size_t)bytes : 1, protection,
                    MAP_FIXED | (fd < 0 ? anonymous : MAP_SHARED), fd, 0);
    return area == MAP_FAILED ? NULL : area;
}

static void *needed(void *memory) {
    if (!memory)
        worker_fail_saying(FAIL_RESOURCES, "there is no memory left for the checker's own tables");
    return memory;
}

void *worker_table(uint64_t count, size_t size) {
    return needed(map_guarded(count * size, PROT_READ | PROT_WRITE, -1));
}

static void serve(char request) {
    if (request == REQUEST_LOAD)
        load_allocator();
    else if (request == REQUEST_CHECK)
        check_trace();
    else if (request == REQUEST_RECHECK)
        check_trace_again();
    else if (request == REQUEST_TIME)
        time_trace();
    else if (request == REQUEST_LATENCY)
        measure_latency();
}

static bool next_request(char *request) {
    ssize_t got;
    while ((got = read(FD_CHANNEL, request, 1)) < 0 && errno == EINTR)
        continue;
    return got == 1;
}

int main(void) {
    worker.mailbox = map_guarded(sizeof *worker.mailbox, PROT_READ | PROT_WRITE, FD_MAILBOX);
    if (!worker.mailbox) {
        fputs("This program is a part of mdriver, and does not run alone.\n", stderr);
        return 2;
    }
    static struct job job; /* a copy, out of the way of stray stores into the mailbox */
    job = worker.mailbox->job;
    worker.job = &job;
    worker.steps = needed(map_guarded(job.step_count * sizeof(struct step), PROT_READ, FD_PLAN));
    close(FD_MAILBOX);
    close(FD_PLAN);
    setvbuf(stdout, NULL, _IONBF, 0); /* so that nothing printed is lost in a crash */
    catch_failures();
    if (job.watching == WATCH_DEBUGGER) { /* nobody asks, so that gdb can start it again */
        load_allocator();
        check_trace();
        check_trace_again();
    }
    for (char request; next_request(&request);) {
        serve(request);
        if (write(FD_CHANNEL, &request, 1) != 1)
            break;
    }
    _exit(0);
}
