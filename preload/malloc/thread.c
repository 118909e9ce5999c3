#include "preload/malloc/thread.h"

#include <errno.h>

#include "preload/malloc/footprint.h"
#include "preload/malloc/mappings.h"

/* libc may free a few blocks after a thread's destructors have run. If those are the thread's first
 * calls, nothing will ever empty its cache. So the first calls are not cached. */
enum { EARLY_CALLS = 16 };

PER_THREAD struct thread self;

/* ---- A thread's life, and fork ---- */

static pthread_key_t exit_key;
static bool has_exit_key;

static void end_thread(void *unused) {
    (void)unused;
    self.stage = THREAD_ENDED;
    stacks_reset(&self.stacks);
    zone_leave(self.stacks.zone);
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
    zones_forget_threads(self.stage == THREAD_ENDED ? NULL : self.stacks.zone);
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
    self.stacks.zone = zone_join();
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
    struct cached *slots = zone_take_slots(self.stacks.zone, class, 0).first;
    void *slot = slots ? cache_pop(&slots) : NULL;
    zones_give(slots, class);
    return slot;
}

static void *take_slot(size_t class) {
    if (self.stacks.of[class].top)
        return stack_pop(&self.stacks.of[class]);
    return may_cache() ? stacks_take_slot(&self.stacks, class) : take_lone_slot(class);
}

static void *take_block(size_t capacity, size_t alignment) {
    if (may_cache() && class_of_tagged(capacity) && alignment <= GRANULE)
        return stacks_take_block(&self.stacks, capacity);
    return zone_take_block(self.stacks.zone, capacity, alignment);
}

/* Slabs start on a frame, so the slots of a size that is a multiple of the alignment have it. */
static void *take_from_zone(size_t request, size_t alignment) {
    size_t capacity = round_up(larger(request, 1), GRANULE);
    size_t slot_size = round_up(capacity, alignment);
    return slot_size <= MAX_SMALL ? take_slot(class_holding(slot_size))
                                  : take_block(capacity, alignment);
}

/* With no address space left for a segment, another zone may still have room. */
static void *take_from_any_zone(size_t request, size_t alignment) {
    void *payload = take_from_zone(request, alignment);
    struct zone *own = self.stacks.zone;
    for (size_t i = 0; !payload && (self.stacks.zone = zone_numbered(i)); i++)
        payload = take_from_zone(request, alignment);
    self.stacks.zone = own;
    return payload;
}

static void *try_take(size_t request, size_t alignment, bool zeroed) {
    if (zeroed || request >= MIN_MAPPED || alignment >= MIN_MAPPED)
        return mapping_take(request, alignment, zeroed);
    return take_from_any_zone(request, alignment);
}

void *thread_take(size_t request, size_t alignment, bool zeroed) {
    void *payload = try_take(request, alignment, zeroed);
    if (UNLIKELY(!payload)) {
        thread_trim();
        payload = try_take(request, alignment, zeroed);
    }
    thread_note_growth();
    return payload;
}

/* A slot that was freed just now is on top of its stack or first in its slab, so a second free
 * shows. The test of the slab needs a lock, and is made only for the last pointer to come here. */
void thread_give(void *payload, size_t class) {
    if (payload == self.last_freed && class_of_slot(payload) && zone_just_got_slot(payload))
        misuse("free", payload, FREED_TWICE);
    self.last_freed = payload;
    if (may_cache() && class)
        stacks_spill(&self.stacks, class);
    if (self.stacks.of[class].room)
        stack_push(&self.stacks.of[class], payload);
    else
        zones_give_one(payload, class);
}

/* What the cache holds may serve the next requests, so that the heap need not grow again. */
void thread_note_growth(void) {
    if (LIKELY(!footprint_is_over_ceiling()))
        return;
    if (!self.stacks.hurried)
        stacks_empty(&self.stacks);
    footprint_restrain();
}

void thread_trim(void) {
    stacks_reset(&self.stacks);
    zones_trim(true);
    mappings_trim();
}
