/* Two threads that do little but allocate: threads private|handoff|exchange SCALE.
 * Each block is written when it is made and read before it is freed, and the sum is printed. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/rng.h"

enum { THREADS = 2, LIVE = 50000, BATCH = 256, QUEUE = 64 };

struct worker {
    _Alignas(128) size_t number;
    struct rng rng;
    uint64_t sum;
};

static uint64_t scale;

/* Most sizes are small, as in programs: 7 in 8 are to 128 bytes, and 1 in 128 may be above 1 KiB.
 */
static uint64_t *make(uint64_t random) {
    size_t most = random % 128 == 0 ? 16384 : random % 8 == 0 ? 1024 : 128;
    size_t words = 1 + ((random >> 8 & (most - 1)) / sizeof(uint64_t));
    uint64_t *block = malloc(words * sizeof *block);
    if (!block)
        abort();
    block[0] = block[words - 1] = words;
    return block;
}

static uint64_t finish(uint64_t *block) {
    uint64_t value = block ? block[block[0] - 1] : 0;
    free(block);
    return value;
}

static uint64_t finish_all(uint64_t **blocks, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += finish(blocks[i]);
        blocks[i] = NULL;
    }
    return sum;
}

static void churn(struct worker *worker, uint64_t **blocks, size_t steps) {
    for (size_t i = 0; i < steps; i++) {
        uint64_t random = rng_next(&worker->rng), **place = &blocks[(random >> 32) % LIVE];
        worker->sum += finish(*place);
        *place = make(random);
    }
}

/* Each thread fills a heap of its own, replaces blocks at random, frees all, and starts again. */
static void *run_private(void *argument) {
    static uint64_t *heaps[THREADS][LIVE];
    struct worker *worker = argument;
    for (uint64_t round = 0; round < (scale + 3) / 4; round++) {
        churn(worker, heaps[worker->number], 8 * LIVE);
        worker->sum += finish_all(heaps[worker->number], LIVE);
    }
    return NULL;
}

static void wait_for(atomic_size_t *counter, size_t least) {
    while (atomic_load(counter) < least)
        sched_yield();
}

/* One thread makes every block and the other frees it. They pass through a queue of batches. */
static void *run_handoff(void *argument) {
    static uint64_t *queue[QUEUE][BATCH];
    static _Alignas(128) atomic_size_t made, finished;
    struct worker *worker = argument;
    for (size_t batch = 0; batch < scale * 250; batch++) {
        if (worker->number == 0) {
            wait_for(&finished, batch < QUEUE ? 0 : batch - QUEUE + 1);
            for (size_t i = 0; i < BATCH; i++)
                queue[batch % QUEUE][i] = make(rng_next(&worker->rng));
            made++;
        } else {
            wait_for(&made, batch + 1);
            worker->sum += finish_all(queue[batch % QUEUE], BATCH);
            finished++;
        }
    }
    return NULL;
}

/* The threads replace blocks at random, and swap heaps after each round, as a server's workers take
 * over each other's sessions. */
static void *run_exchange(void *argument) {
    static uint64_t *heaps[THREADS][LIVE];
    static atomic_size_t arrivals;
    struct worker *worker = argument;
    for (size_t round = 0; round < scale; round++) {
        churn(worker, heaps[(worker->number + round) % THREADS], LIVE);
        arrivals++;
        wait_for(&arrivals, (round + 1) * THREADS);
    }
    worker->sum += finish_all(heaps[worker->number], LIVE);
    return NULL;
}

static int run_both(void *(*body)(void *)) {
    struct worker workers[THREADS];
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        workers[i] = (struct worker){.number = i, .rng = {i}};
        if (pthread_create(&threads[i], NULL, body, &workers[i]) != 0)
            abort();
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        puts(count_text(workers[i].sum).text);
    }
    return 0;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void *(*body)(void *);
    } KINDS[] = {{"private", run_private}, {"handoff", run_handoff}, {"exchange", run_exchange}};
    for (size_t i = 0; argc == 3 && i < COUNT_OF(KINDS); i++)
        if (strcmp(argv[1], KINDS[i].name) == 0 && parse_count(argv[2], &scale))
            return run_both(KINDS[i].body);
    fputs("usage: threads private|handoff|exchange SCALE\n", stderr);
    return STATUS_BAD_INPUT;
}
