#include "preload/malloc/stacks.h"

/* In bytes: a stack's least limit and its greatest, and the most for all of a thread's together.
 * After MAX_REFUSALS the limits start afresh, since the program's needs may have changed. */
enum { MIN_STACK = 2 * KIB, MAX_STACK = 512 * KIB, MAX_GRANTED = 32 * MIB, MAX_REFUSALS = 1 << 18 };

/* Each trip to a zone earns some bytes of cache, so only a thread that gains by one gets a large
 * one. A thread is hurried if a WINDOW of trips came less than HURRIED_NANOSECONDS apart. */
enum { TRIP_CREDIT = 4, HURRIED_CREDIT = 1024, WINDOW = 1024, HURRIED_NANOSECONDS = 400 };
enum { HURRIED_MIN_STACK = 64 * KIB };

/* A refill gathers slots from several slabs until it has this many. */
enum { REFILL_SLOTS = 32 };

/* A class of tagged blocks whose limit has risen to this is worth rounding up. */
enum { BUSY_LIMIT = 4 };

/* The stack must be empty, or have been given away. */
static void set_limit(struct stacks *stacks, size_t class, size_t limit) {
    stacks->granted += (limit - stacks->of[class].limit) * class_size(class);
    stacks->of[class] = (struct stack){NULL, (uint32_t)limit, (uint32_t)limit};
}

void stacks_empty(struct stacks *stacks) {
    for (size_t class = 1; class <= CLASSES; class ++) {
        zones_give(stacks->of[class].top, class);
        set_limit(stacks, class, stacks->of[class].limit);
    }
}

void stacks_reset(struct stacks *stacks) {
    stacks_empty(stacks);
    *stacks = (struct stacks){.zone = stacks->zone};
}

static void count_trip(struct stacks *stacks, size_t class) {
    bool tagged = class > SMALL_CLASSES;
    size_t earned = tagged && stacks->hurried ? HURRIED_CREDIT : TRIP_CREDIT;
    stacks->credit = smaller(stacks->credit + earned, MAX_STACK);
    if (tagged && ++stacks->trips % WINDOW == 0) {
        uint64_t now = system_nanoseconds();
        stacks->hurried = now - stacks->window_start < WINDOW * HURRIED_NANOSECONDS;
        stacks->window_start = now;
    }
}

/* A stack has run dry. Its limit rises by what it had to give up since the last time. */
static void raise_limit(struct stacks *stacks, size_t class) {
    size_t size = class_size(class), limit = stacks->of[class].limit;
    size_t spilled = stacks->spilled[class];
    stacks->spilled[class] = 0;
    if (spilled == 0 || stacks->credit < size || limit * size >= MAX_STACK)
        return;
    if (stacks->granted < MAX_GRANTED) {
        size_t rise = smaller(smaller(spilled, limit + 1), stacks->credit / size);
        stacks->credit -= rise * size;
        set_limit(stacks, class, limit + rise);
    } else if (++stacks->refusals == MAX_REFUSALS) {
        stacks_reset(stacks);
    }
}

/* Makes a chain the stack, with room for half as many again. */
static void adopt(struct stacks *stacks, size_t class, struct chain chain) {
    struct stack *stack = &stacks->of[class];
    uint32_t count = (uint32_t)chain.bytes / (uint32_t)class_size(class);
    if (stack->limit < count + count / 2)
        set_limit(stacks, class, count + count / 2);
    stack->top = chain.first;
    stack->room -= count;
}

void *stacks_take_slot(struct stacks *stacks, size_t class) {
    struct stack *stack = &stacks->of[class];
    count_trip(stacks, class);
    raise_limit(stacks, class);
    size_t wanted = smaller(REFILL_SLOTS, stack->limit / 2) * class_size(class);
    adopt(stacks, class, zone_take_slots(stacks->zone, class, wanted));
    return stack->top ? stack_pop(stack) : NULL;
}

/* If the cached block is too small, the class is used for several sizes. If it is busy too, its
 * blocks are replaced, one by one, with blocks that hold them all. */
void *stacks_take_block(struct stacks *stacks, size_t capacity) {
    size_t class = class_holding(capacity);
    struct stack *stack = &stacks->of[class];
    count_trip(stacks, class);
    if (!stack->top) {
        raise_limit(stacks, class);
        adopt(stacks, class, zone_collect(stacks->zone, class));
    }
    if (stack->top) {
        void *payload = stack_pop(stack);
        if (capacity_of(payload) >= capacity)
            return seal(payload, capacity_of(payload));
        zones_give_one(payload, class);
        capacity = stack->limit >= BUSY_LIMIT || stacks->hurried ? class_size(class) : capacity;
    }
    return zone_take_block(stacks->zone, capacity, GRANULE);
}

/* If the program is only freeing, the limit falls, since each cached slot can keep a whole slab
 * from going back to the system. */
void stacks_spill(struct stacks *stacks, size_t class) {
    size_t size = class_size(class), limit = stacks->of[class].limit;
    struct chain chain = {stacks->of[class].top, limit * size};
    count_trip(stacks, class);
    bool hurried = class > SMALL_CLASSES && stacks->hurried;
    if (!(hurried && chain.first && zone_post(stacks->zone, class, chain)))
        zones_give(chain.first, class);
    if (stacks->spilled[class] * size < 2 * MAX_STACK)
        stacks->spilled[class] += (uint32_t)larger(limit, 1);
    else
        limit /= 2;
    size_t least = hurried ? HURRIED_MIN_STACK : MIN_STACK;
    set_limit(stacks, class, limit * size < least ? least / size : limit);
}
