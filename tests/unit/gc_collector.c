/* The collector against an oracle: a copy of the object graph, kept outside the heap, whose
 * reachable set is worked out afresh after every change. */
#include "base/memory.h"
#include "base/rng.h"
#include "memlib.h"
#include "models/gc/collector.h"
#include "tests/check.h"

enum { ROOTS = 6, MOST_FIELDS = 6, MOST_OBJECTS = 1024, STEPS = 6000, NONE = -1 };

/* Node 0 stands for the roots. */
struct node {
    void **object; /* NULL if the node is unused */
    uint32_t fields;
    int targets[MOST_FIELDS];
    uint64_t stamp; /* also stored in the object, after its fields */
    bool reached;
    uint64_t last_reached; /* the number of cycles completed then */
};

static struct node nodes[MOST_OBJECTS];
static int reachable[MOST_OBJECTS], reachable_count;
static struct gc *gc;
static struct rng rng;
static uint64_t freed, floated;

static void reach(int index) {
    if (index == NONE || nodes[index].reached)
        return;
    nodes[index].reached = true;
    reachable[reachable_count++] = index;
    for (uint32_t i = 0; i < nodes[index].fields; i++)
        reach(nodes[index].targets[i]);
}

static void check_reachable(struct node *node) {
    CHECKF(!gc_is_free(node->object), "a reachable object was freed");
    CHECK(memcmp(node->object + node->fields, &node->stamp, sizeof node->stamp) == 0);
    for (uint32_t i = 0; i < node->fields; i++)
        CHECK(node->object[i] ==
              (node->targets[i] == NONE ? NULL : nodes[node->targets[i]].object));
    node->last_reached = gc_stats(gc).cycles;
}

static void check_garbage(struct node *node, const void *newest) {
    uint64_t cycles_ended = gc_stats(gc).cycles - node->last_reached;
    if (node->object == newest || gc_is_free(node->object)) {
        node->object = NULL;
        freed++;
        return;
    }
    CHECKF(cycles_ended < 2, "garbage outlived two cycles");
    floated += cycles_ended;
}

/* `newest` is an object just returned by gc_alloc, which may be in a block freed by that call. */
static void check_heap(const void *newest) {
    for (int i = 0; i < reachable_count; i++)
        nodes[reachable[i]].reached = false;
    reachable_count = 0;
    reach(0);
    for (struct node *node = nodes + 1; node < nodes + MOST_OBJECTS; node++) {
        if (node->reached) {
            CHECKF(node->object != newest, "a reachable object was handed out again");
            check_reachable(node);
        } else if (node->object) {
            check_garbage(node, newest);
        }
    }
}

static int any_reachable(void) {
    return reachable[rng_below(&rng, (uint64_t)reachable_count)];
}

/* Stores `target` in some field that is in reach, and returns what was there. Empty fields are
 * preferred, so that the graph grows. */
static int store_somewhere(int target) {
    struct node *node;
    uint64_t field;
    do {
        node = &nodes[any_reachable()];
        field = rng_below(&rng, MOST_FIELDS);
    } while (field >= node->fields || (target != NONE && node->targets[field] != NONE &&
                                       rng_below(&rng, reachable_count < 60 ? 50 : 2)));
    int old = node->targets[field];
    node->targets[field] = target;
    gc_write(gc, &node->object[field], target == NONE ? NULL : nodes[target].object);
    return old;
}

static void allocate(void) {
    struct node node = {.fields = (uint32_t)rng_below(&rng, MOST_FIELDS + 1)};
    size_t size = node.fields * sizeof(void *) + sizeof node.stamp + (size_t)rng_below(&rng, 200);
    node.object = gc_alloc(gc, size, node.fields);
    CHECK(node.object && (uintptr_t)node.object % 16 == 0);
    check_heap(node.object);
    memset(node.object + node.fields, 0xa5, size - node.fields * sizeof(void *));
    node.stamp = rng_next(&rng);
    memcpy(node.object + node.fields, &node.stamp, sizeof node.stamp);
    memset(node.targets, NONE, sizeof node.targets);
    node.last_reached = gc_stats(gc).cycles;
    int index = 1;
    while (nodes[index].object)
        CHECK(++index < MOST_OBJECTS);
    nodes[index] = node;
    store_somewhere(index);
}

static void mutate(void) {
    uint64_t choice = rng_below(&rng, 10);
    int other = any_reachable();
    if (choice < 4)
        allocate();
    else if (choice < 8) /* the move that hides an object from a marker with no barrier */
        store_somewhere(store_somewhere(NONE));
    else if (choice < 9)
        store_somewhere(other ? other : NONE);
    else
        gc_step(gc);
    check_heap(NULL);
}

static void start(uint32_t roots, uint32_t work) {
    CHECK(mem_init_limit((size_t)16 << 20) == 0);
    gc = gc_create(roots, work);
    CHECK(gc);
}

static void finish_cycles(uint64_t count) {
    for (uint64_t end = gc_stats(gc).cycles + count; gc_stats(gc).cycles < end;)
        gc_step(gc);
}

TEST(it_agrees_with_the_oracle_under_random_mutation) {
    static const uint32_t PACES[] = {3, 5, 16, 64, 1000};
    for (size_t i = 0; i < COUNT_OF(PACES); i++) {
        start(ROOTS, PACES[i]);
        memset(nodes, 0, sizeof nodes);
        nodes[0] = (struct node){.object = gc_roots(gc), .fields = ROOTS};
        memset(nodes[0].targets, NONE, sizeof nodes[0].targets);
        rng.state = i;
        freed = floated = 0;
        check_heap(NULL);
        for (int step = 0; step < STEPS; step++)
            mutate();
        CHECK(freed > STEPS / 5 && floated > 0 && gc_stats(gc).cycles > 10);
        CHECK(gc_stats(gc).longest_step <= PACES[i]);
    }
}

TEST(a_large_object_and_a_long_ring_are_marked_a_little_at_a_time) {
    enum { COUNT = 50000, WORK = 10 };
    start(1, WORK);
    void **table = gc_alloc(gc, COUNT * sizeof(void *), COUNT);
    gc_write(gc, gc_roots(gc), table);
    for (int i = 0; i < COUNT; i++)
        gc_write(gc, &table[i], gc_alloc(gc, sizeof(void *), 1));
    for (int i = 0; i < COUNT; i++)
        gc_write(gc, table[i], table[(i + 1) % COUNT]);
    finish_cycles(1);
    uint64_t steps = 0, occupied = gc_stats(gc).occupied;
    for (uint64_t cycles = gc_stats(gc).cycles; gc_stats(gc).cycles == cycles; steps++)
        gc_step(gc);
    CHECK_EQ(steps, (1 + 2 * COUNT + 1 + COUNT + WORK - 1) / WORK); /* fields, then blocks */
    CHECK_EQ(gc_stats(gc).occupied, occupied);
    gc_write(gc, gc_roots(gc), NULL);
    finish_cycles(1);
    CHECK_EQ(gc_stats(gc).occupied, occupied); /* it floats for one cycle */
    finish_cycles(1);
    CHECK_EQ(gc_stats(gc).occupied, 0);
}

TEST(requests_that_cannot_be_met_give_null) {
    start(1, 16);
    CHECK(!gc_alloc(gc, SIZE_MAX, 0));
    CHECK(!gc_alloc(gc, mem_limit(), 0));
    CHECK(!gc_alloc(gc, 2 * sizeof(void *) - 1, 2));
    CHECK(gc_alloc(gc, 0, 0));
    CHECK(!gc_create(UINT32_MAX, 16));
}
