/* A generator has one slot for each block that may be live. A kind fills and empties slots, a
 * round at a time, and the run ends when the ops that are left just suffice to free the rest.
 *
 * No expression here draws twice, since C leaves the order of the draws open. */
#include "trace/generate.h"

#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/rng.h"

struct slot {
    uint32_t block;
    uint64_t size; /* 0 when it is empty */
};

struct generator {
    struct trace *trace;
    struct rng rng;
    struct slot *slots;
    uint32_t slot_count, live, ops, round;
};

static bool is_done(const struct generator *g) {
    return g->trace->op_count + g->live >= g->ops;
}

static void drop(struct generator *g, uint32_t slot) {
    if (!g->slots[slot].size || g->trace->op_count == g->ops)
        return;
    trace_add_free(g->trace, g->slots[slot].block);
    g->slots[slot].size = 0;
    g->live--;
}

/* Replaces whatever is in the slot. */
static void put(struct generator *g, uint32_t slot, uint64_t size) {
    if (is_done(g))
        return;
    drop(g, slot);
    g->slots[slot] = (struct slot){trace_add_malloc(g->trace, size), size};
    g->live++;
}

static void resize(struct generator *g, uint32_t slot, uint64_t size) {
    if (is_done(g))
        return;
    trace_add_realloc(g->trace, g->slots[slot].block, size);
    g->slots[slot].size = size;
}

static void drop_from(struct generator *g, uint32_t first) {
    for (uint32_t slot = first; slot < g->slot_count; slot++)
        drop(g, slot);
}

static void shuffle_slots(struct generator *g) {
    for (uint32_t count = g->slot_count; count > 1; count--) {
        struct slot *other = &g->slots[rng_below(&g->rng, count)], last = g->slots[count - 1];
        g->slots[count - 1] = *other;
        *other = last;
    }
}

static uint32_t any_slot(struct generator *g) {
    return (uint32_t)rng_below(&g->rng, g->slot_count);
}

static bool one_in(struct generator *g, uint64_t chances) {
    return rng_below(&g->rng, chances) == 0;
}

/* Above `low`, to at most that many doublings of it, each of which is as likely as the next. */
static uint64_t spread(struct generator *g, uint64_t low, unsigned doublings) {
    low <<= rng_below(&g->rng, doublings);
    return rng_between(&g->rng, low + 1, 2 * low);
}

/* Each doubling of the size is half as likely as the one before. */
static uint64_t power_law(struct generator *g) {
    uint64_t low = 8;
    while (low < 2048 && one_in(g, 2))
        low *= 2;
    return rng_between(&g->rng, low, 2 * low - 1);
}

static void random_round(struct generator *g) {
    if (g->round < g->slot_count) {
        put(g, g->round, spread(g, 4, 10));
        return;
    }
    uint32_t slots[8], count = (uint32_t)rng_between(&g->rng, 1, COUNT_OF(slots));
    for (uint32_t i = 0; i < count; i++)
        drop(g, slots[i] = any_slot(g));
    for (uint32_t i = 0; i < count; i++)
        put(g, slots[i], spread(g, 4, 10));
}

static void binary_round(struct generator *g) {
    uint64_t small = rng_between(&g->rng, 16, 96);
    uint64_t large = rng_between(&g->rng, 160, 640);
    for (uint32_t slot = 0; slot < g->slot_count; slot++)
        put(g, slot, slot % 2 ? large : small);
    for (uint32_t slot = 1; slot < g->slot_count; slot += 2)
        drop(g, slot);
    for (uint32_t slot = 1; slot < g->slot_count; slot += 2)
        put(g, slot, large + small);
    drop_from(g, 0);
}

static void coalescing_round(struct generator *g) {
    uint64_t total = 0;
    for (uint32_t slot = 0; slot < g->slot_count; slot++) {
        uint64_t size = rng_between(&g->rng, 64, 2048);
        put(g, slot, size);
        total += size;
    }
    shuffle_slots(g);
    drop_from(g, 0);
    put(g, 0, total);
    drop(g, 0);
}

/* Even slots hold buffers, and odd ones the small blocks that get in their way. */
static void realloc_round(struct generator *g) {
    uint32_t slot = g->round < g->slot_count ? g->round : any_slot(g);
    uint64_t size = g->slots[slot].size;
    if (slot % 2 || size == 0 || size > 16384)
        put(g, slot, spread(g, 8, 4));
    else if (one_in(g, 32))
        resize(g, slot, size / 2 + 1);
    else if (one_in(g, 4))
        resize(g, slot, size + size / 2);
    else
        resize(g, slot, size + rng_between(&g->rng, 1, 256));
}

/* The last slot holds the temporaries. The others fill at an even pace. */
static void ramp_round(struct generator *g) {
    uint32_t last = g->slot_count - 1, kept = g->live - (g->slots[last].size != 0);
    uint64_t due = (uint64_t)(g->trace->op_count + g->live + 4) * last / g->ops;
    if (kept < min_u64(due, last))
        put(g, kept, spread(g, 8, 7));
    else
        put(g, last, spread(g, 8, 9));
}

static void peaks_round(struct generator *g) {
    uint64_t low = rng_between(&g->rng, 16, 96);
    for (uint32_t slot = 0; slot < g->slot_count; slot++)
        if (!g->slots[slot].size)
            put(g, slot, spread(g, low, 4));
    shuffle_slots(g);
    drop_from(g, g->slot_count / 20);
}

static void plateau_round(struct generator *g) {
    uint32_t lasting = g->slot_count - 1 - g->slot_count / 16;
    if (g->round < g->slot_count) {
        put(g, g->round, spread(g, 16, 6));
        return;
    }
    uint64_t size = spread(g, 8, 8); /* drawn apart, since C leaves the order of arguments open */
    put(g, lasting + any_slot(g) % (g->slot_count - lasting), size);
}

/* Low slots are picked far more often, so most blocks die young and a few grow old. */
static void small_round(struct generator *g) {
    uint32_t slot = g->round;
    if (slot >= g->slot_count) {
        slot = any_slot(g);
        slot >>= rng_below(&g->rng, 8);
    }
    put(g, slot, power_law(g));
}

static void queue_round(struct generator *g) {
    put(g, g->round % g->slot_count, spread(g, 32, 6));
}

const struct trace_kind TRACE_KINDS[] = {
    {"random", "sizes up to 4 KiB, freed in random order", 1000, random_round},
    {"binary", "two sizes alternate; one is freed, and a larger one follows", 1000, binary_round},
    {"coalescing", "neighbours are freed, then one block needs all their room", 32,
     coalescing_round},
    {"realloc", "buffers grow step by step, among small blocks", 64, realloc_round},
    {"ramp", "lasting blocks pile up, between temporary ones", 2000, ramp_round},
    {"peaks", "phases, each with its own sizes, that leave a few survivors", 800, peaks_round},
    {"plateau", "a large structure is built, then a little is in flux", 1500, plateau_round},
    {"small", "power-law sizes, mostly under 32 bytes; most die young", 3000, small_round},
    {"queue", "messages are freed in the order in which they came", 500, queue_round},
    {0},
};

const struct trace_kind *trace_kind_named(const char *name) {
    for (const struct trace_kind *kind = TRACE_KINDS; kind->name; kind++)
        if (strcasecmp(kind->name, name) == 0)
            return kind;
    return NULL;
}

/* A short trace gets fewer blocks than usual, so that its pattern still shows. */
static uint32_t slots_for(const struct recipe *recipe) {
    uint64_t usual = min_u64(recipe->kind->usual_live, recipe->ops / 4 + 1);
    return (uint32_t)min_u64(recipe->live ? recipe->live : usual, recipe->ops);
}

void trace_generate(const struct recipe *recipe, struct trace *trace) {
    *trace = (struct trace){
        .name = xstrdup(recipe->kind->name), .header = HEADER_CLASSIC, .weight = WEIGHT_BOTH};
    struct generator g = {.trace = trace, .rng = {mix64(recipe->seed)}, .ops = recipe->ops};
    g.slot_count = slots_for(recipe);
    g.slots = xcalloc(g.slot_count, sizeof *g.slots);
    for (; !is_done(&g); g.round++)
        recipe->kind->add_round(&g);
    drop_from(&g, 0);
    free(g.slots);
}
