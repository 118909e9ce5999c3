#include "preload/malloc/thread.h"

#include <errno.h>

#include "preload/malloc/footprint.h"
#include "preload/malloc/mappings.h"
#include "preload/malloc/zones.h"

/* libc may free a few blocks after a thread's destructors have run. If those are the thread's first
 * calls, nothing will ever empty its cache. So the first calls are not cached. */
enum { EARLY_CALLS = 16 };

/* In bytes: a stack's least limit and its greatest, and the most for all of a thread's together. */
enum { MIN_STACK = 2 * KIB, MAX_STACK = 256 * KIB, MAX_GRANTED = 8 * MIB };

/* Each trip to a zone earns this many bytes of cache, so only a busy thread gets a large one. */
enum { TRIP_CREDIT = 4 };

/* After so many refusals the limits start afresh, since the program's needs may have changed. */
enum { MAX_REFUSALS = 16384 };

/* A class of tagged blocks whose limit has risen to this is worth rounding up. */
enum { BUSY_LIMIT = 4 };

/* A refill gathers slots from several slabs until it has this many. */
enum { REFILL_SLOTS = 32 };

PER_THREAD struct thread self;

/* ---- The cache ---- */

static void give_to_zones(struct cached *stack, size_t class) {
    if (class >= 1 && class <= SMALL_CLASSES)
        zones_give_slots(stack, class);
    else
        zones_give_blocks(stack);
}

/* The stack must be empty. */
static void set_limit(size_t class, size_t limit) {
    struct stack *stack = &self.stacks[class];
    self.granted += (limit - stack->limit) * class_size(class);
    *stack = (struct stack){NULL, (uint32_t)limit, (uint32_t)limit};
}

static void empty_cache(void) {
    for (size_t class = 1; class <= CLASSES; class ++) {
        give_to_zones(self.stacks[class].top, class);
        set_limit(class, 0);
        self.spilled[class] = 0;
    }
    self.refusals = 0;
}

/* A stack has run dry. Its limit rises by what it had to give up since the last time. */
static void raise_limit(size_t class) {
    size_t size = class_size(class), limit = self.stacks[class].limit;
    size_t spilled = self.spilled[class];
    self.spilled[class] = 0;
    self.credit = smaller(self.credit + TRIP_CREDIT, MAX_STACK);
    if (spilled == 0 || self.credit < size || limit * size >= MAX_STACK)
        return;
    if (self.granted < MAX_GRANTED) {
        size_t rise = smaller(spilled, self.credit / size);
        self.credit -= rise * size;
        set_limit(class, limit + rise);
    } else if (++self.refusals == MAX_REFUSALS) {
        empty_cache();
    }
}

/* Empties a full stack. If the program is only freeing, the limit falls, since each cached slot can
 * keep a whole slab from going back to the system. */
static void spill(size_t class) {
    struct stack *stack = &self.stacks[class];
    size_t size = class_size(class), limit = stack->limit;
    give_to_zones(stack->top, class);
    if (self.spilled[class] * size < 4 * MAX_STACK)
        self.spilled[class] += (uint32_t)larger(limit, 1);
    else
        limit /= 2;
    set_limit(class, limit * size < MIN_STACK ? MIN_STACK / size : limit);
}

/* ---- A thread's life, and fork ---- */

static pthread_key_t exit_key;
static bool has_exit_key;

static void end_thread(void *unused) {
    (void)unused;
    self.stage = THREAD_ENDED;
    empty_cache();
    zone_leave(self.zone);
}

static void before_fork(void) {
    zones_lock();
    lock(&mappings_mutex);
    lock(&map_mutex);
    holds_every_lock = true;
}

static void after_fork(void) {
    holds_every_lock = false;
    unlock(&map_mutex);
    unlock(&mappings_mutex);
    zones_unlock();
}

/* The blocks in the other threads' caches are lost to the child. */
static void after_fork_in_child(void) {
    zones_forget_threads(self.stage == THREAD_ENDED ? NULL : self.zone);
    after_fork();
}

/* The earlier that fork handlers are registered, the nearer to the fork they run. So this is done
 * by the first call or by the constructor, whichever comes first. */
__attribute__((constructor)) static void watch_forks(void) {
    static atomic_flag watching = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&watching))
        pthread_atfork(before_fork, after_fork, after_fork_in_child);
}

static void make_exit_key(void) {
    has_exit_key = pthread_key_create(&exit_key, end_thread) == 0;
}

/* pthread_atfork and pthread_setspecific may call malloc, which works once there is a zone. */
static void start_thread(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int saved = errno;
    self.zone = zone_join();
    self.stage = THREAD_STARTING;
    watch_forks();
    pthread_once(&once, make_exit_key);
    if (!has_exit_key || pthread_setspecific(exit_key, &self) != 0)
        end_thread(NULL);
    errno = saved;
}

/* Every slow path starts here. After it, the thread has a zone. */
static bool may_cache(void) {
    if (LIKELY(self.stage == THREAD_CACHING))
        return true;
    if (self.stage == THREAD_NEW)
        start_thread();
    if (self.stage == THREAD_STARTING && ++self.early_calls == EARLY_CALLS)
        self.stage = THREAD_CACHING;
    return false;
}

/* ---- The slow paths ---- */

static void *take_lone_slot(size_t class) {
    struct cached *slots = zone_take_slots(self.zone, class, 0).first;
    void *slot = slots ? cache_pop(&slots) : NULL;
    zones_give_slots(slots, class);
    return slot;
}

void *thread_take_slot(size_t class) {
    if (!may_cache())
        return take_lone_slot(class);
    raise_limit(class);
    struct stack *stack = &self.stacks[class];
    size_t size = class_size(class);
    struct chain chain = zone_take_slots(
        self.zone, class, smaller(REFILL_SLOTS * size, larger(MIN_STACK, stack->limit * size / 2)));
    if (!chain.first)
        return NULL;
    uint32_t count = (uint32_t)chain.bytes / (uint32_t)size;
    if (stack->limit < count + count / 2)
        set_limit(class, count + count / 2);
    stack->top = chain.first;
    stack->room -= count;
    return stack_pop(stack);
}

/* If the cached block was too small, the class is used for several sizes. If it is busy, its
 * blocks are replaced, one by one, with blocks that hold them all. */
void *thread_take_block(size_t request, size_t alignment) {
    size_t capacity = round_up(larger(request, 1), GRANULE), class = class_of_tagged(capacity);
    if (may_cache() && class && alignment <= GRANULE) {
        if (self.stacks[class].top) {
            struct cached *misfit = stack_pop(&self.stacks[class]);
            misfit->next = NULL;
            zones_give_blocks(misfit);
            capacity = self.stacks[class].limit >= BUSY_LIMIT ? class_size(class) : capacity;
        } else {
            raise_limit(class);
        }
    }
    return zone_take_block(self.zone, capacity, alignment);
}

/* A slot that was freed just now is on top of its stack or first in its slab, so a second free
 * shows. The test of the slab needs a lock, and is made only for the last pointer to come here. */
void thread_give(void *payload, size_t class) {
    if (payload == self.last_freed && class_of_slot(payload) && zone_just_got_slot(payload))
        misuse("free", payload, FREED_TWICE);
    self.last_freed = payload;
    if (may_cache() && class)
        spill(class);
    if (self.stacks[class].room) {
        stack_push(&self.stacks[class], payload);
    } else {
        ((struct cached *)payload)->next = NULL;
        give_to_zones(payload, class);
    }
}

void thread_note_growth(void) {
    if (LIKELY(!footprint_is_over_ceiling()))
        return;
    for (size_t class = SMALL_CLASSES + 1; class <= CLASSES; class ++) {
        zones_give_blocks(self.stacks[class].top);
        set_limit(class, self.stacks[class].limit);
    }
    footprint_restrain();
}

void thread_trim(void) {
    empty_cache();
    zones_trim(true);
    mappings_trim();
}
