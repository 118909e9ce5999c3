/* The machine of mlab vm, against textbook answers and against a slow model that shares no code. */
#include <stdlib.h>

#include "base/rng.h"
#include "models/vm/stream.h"
#include "tests/check.h"
#include "tests/mutate.h"

static struct vm_config configured(struct vm_config config) {
    struct error error;
    CHECKF(vm_configure(&config, "pentium", &error), "%s", error.text);
    return config;
}

static struct vm_counts run(struct vm_config config, const vm_reference *references, size_t count) {
    struct vm *vm = vm_create(&config);
    uint32_t *future = vm_future(&config, references, count);
    vm_run(vm, references, future, count);
    struct vm_counts counts = vm_counts(vm);
    free(future);
    vm_destroy(vm);
    return counts;
}

static uint64_t faults(const char *digits, enum vm_policy policy, uint64_t frames) {
    vm_reference references[32];
    for (size_t i = 0; digits[i]; i++)
        references[i] = vm_refer((uint64_t)(digits[i] - '0') * 4096, VM_READ);
    struct vm_config config = configured((struct vm_config){.policy = policy, .frames = frames});
    return run(config, references, strlen(digits)).of[VM_PAGE_FAULTS];
}

TEST(vm_gives_the_textbook_answers) {
    CHECK_EQ(faults("70120304230321201701", VM_FIFO, 3), 15);
    CHECK_EQ(faults("70120304230321201701", VM_LRU, 3), 12);
    CHECK_EQ(faults("70120304230321201701", VM_OPTIMAL, 3), 9);
    CHECK_EQ(faults("232152453252", VM_OPTIMAL, 3), 6);
    CHECK_EQ(faults("232152453252", VM_LRU, 3), 7);
    CHECK_EQ(faults("232152453252", VM_CLOCK, 3), 8);
    CHECK_EQ(faults("232152453252", VM_FIFO, 3), 9);
}

TEST(vm_shows_beladys_anomaly_for_fifo_and_not_for_lru) {
    CHECK_EQ(faults("123412512345", VM_FIFO, 3), 9);
    CHECK_EQ(faults("123412512345", VM_FIFO, 4), 10);
    CHECK_EQ(faults("123412512345", VM_LRU, 3), 10);
    CHECK_EQ(faults("123412512345", VM_LRU, 4), 8);
}

/* ---- The slow model: time stamps and full searches ---- */

enum { LENGTH = 400, SLOTS = 64, PAGE = 256, LINE = 32, LINES = PAGE / LINE, WINDOW = 20 };

struct slot {
    uint64_t key, stamp; /* a stamp of 0 is an empty slot */
    bool dirty, accessed;
};

struct slow {
    struct vm_config config;
    const vm_reference *references;
    struct slot frames[SLOTS], tlb[2][SLOTS], l1[2][SLOTS], l2[SLOTS];
    uint64_t now, hand, counts[VM_COUNTS];
};

static struct slot *find(struct slot *slots, uint64_t key) {
    for (size_t i = 0; i < SLOTS; i++)
        if (slots[i].stamp && slots[i].key == key)
            return &slots[i];
    return NULL;
}

/* Returns whether a dirty key was pushed out, and which. */
static bool use(struct slow *slow, struct slot *slots, uint64_t entries, uint64_t ways,
                uint64_t *key, enum vm_count miss) {
    struct slot *slot = find(slots, *key), old = {0};
    if (!slot) {
        struct slot *set = slot = slots + *key % (entries / ways) * ways;
        for (size_t i = 0; i < ways; i++)
            slot = set[i].stamp < slot->stamp ? &set[i] : slot;
        old = *slot;
        *slot = (struct slot){.key = *key};
        slow->counts[miss]++;
    }
    slot->stamp = slow->now;
    *key = old.key;
    return old.dirty;
}

static bool drop(struct slot *slots, uint64_t key) {
    struct slot *slot = find(slots, key);
    bool dirty = slot && slot->dirty;
    if (slot)
        *slot = (struct slot){0};
    return dirty;
}

static uint64_t worth_keeping(const struct slow *slow, const struct slot *frame) {
    uint64_t next = slow->now;
    while (next < LENGTH && slow->references[next] / PAGE != frame->key)
        next++;
    return slow->config.policy == VM_OPTIMAL && frame->stamp ? 1 + LENGTH - next : frame->stamp;
}

static size_t choose_frame(struct slow *slow) {
    size_t best = 0, count = (size_t)slow->config.frames;
    CHECK(count > 0);
    for (size_t i = 0; i < count; i++)
        if (worth_keeping(slow, &slow->frames[i]) < worth_keeping(slow, &slow->frames[best]))
            best = i;
    if (slow->config.policy != VM_CLOCK || !slow->frames[best].stamp)
        return best;
    while (slow->frames[slow->hand % count].accessed)
        slow->frames[slow->hand++ % count].accessed = false;
    return (size_t)(slow->hand++ % count);
}

static struct slot *fault(struct slow *slow, uint64_t page) {
    size_t index = choose_frame(slow);
    struct slot *frame = &slow->frames[index];
    for (int side = 0; frame->stamp && side < 2; side++)
        drop(slow->tlb[side], frame->key);
    for (uint64_t line = index * LINES; line < (index + 1) * LINES; line++) {
        bool in_l1 = drop(slow->l1[0], line), in_l2 = drop(slow->l2, line);
        drop(slow->l1[1], line);
        slow->counts[VM_L1_WRITE_BACKS] += in_l1;
        slow->counts[VM_L2_WRITE_BACKS] += in_l1 || in_l2;
    }
    slow->counts[VM_PAGE_FAULTS]++;
    slow->counts[VM_PAGE_WRITE_BACKS] += frame->dirty;
    *frame = (struct slot){.key = page, .stamp = slow->now};
    return frame;
}

static void use_caches(struct slow *slow, uint64_t line, enum vm_access access) {
    const struct vm_config *config = &slow->config;
    struct slot *l1 = slow->l1[access == VM_FETCH];
    bool hit = find(l1, line);
    uint64_t key = line;
    if (use(slow, l1, config->l1 / LINE, config->l1_ways, &key,
            access == VM_FETCH ? VM_FETCH_L1_MISSES : VM_L1_MISSES)) {
        slow->counts[VM_L1_WRITE_BACKS]++;
        slow->counts[VM_L2_WRITE_BACKS] += !find(slow->l2, key);
        if (find(slow->l2, key))
            find(slow->l2, key)->dirty = true;
    }
    find(l1, line)->dirty |= access == VM_WRITE;
    if (!hit && use(slow, slow->l2, config->l2 / LINE, config->l2_ways, &line, VM_L2_MISSES))
        slow->counts[VM_L2_WRITE_BACKS]++;
}

static void count_working_set(struct slow *slow) {
    uint64_t pages = 0, *peak = &slow->counts[VM_PEAK_WORKING_SET];
    for (uint64_t i = slow->now > WINDOW ? slow->now - WINDOW : 0; i < slow->now; i++)
        pages |= UINT64_C(1) << slow->references[i] / PAGE;
    uint64_t size = (uint64_t)__builtin_popcountll(pages);
    slow->counts[VM_MEAN_WORKING_SET] += size;
    *peak = size > *peak ? size : *peak;
}

static void slow_step(struct slow *slow) {
    vm_reference reference = slow->references[slow->now++];
    enum vm_access access = reference & 3;
    uint64_t page = reference / PAGE;
    struct slot *frame = find(slow->frames, page);
    frame = frame ? frame : fault(slow, page);
    frame->accessed = true;
    frame->dirty |= access == VM_WRITE;
    frame->stamp = slow->config.policy == VM_FIFO ? frame->stamp : slow->now;
    use(slow, slow->tlb[access == VM_FETCH], slow->config.tlb, slow->config.tlb_ways, &page,
        access == VM_FETCH ? VM_FETCH_TLB_MISSES : VM_TLB_MISSES);
    use_caches(slow, (uint64_t)(frame - slow->frames) * LINES + reference % PAGE / LINE, access);
    count_working_set(slow);
}

static struct vm_config random_config(struct rng *rng) {
    struct vm_config config = {.page = PAGE, .line = LINE, .window = WINDOW};
    config.policy = (enum vm_policy)rng_below(rng, VM_POLICIES);
    config.frames = rng_between(rng, 1, 16);
    config.tlb_ways = rng_between(rng, 1, 3);
    config.tlb = config.tlb_ways << rng_below(rng, 3);
    config.l1_ways = rng_between(rng, 1, 4);
    config.l1 = config.l1_ways * LINE << rng_below(rng, 3);
    config.l2_ways = rng_between(rng, 1, 4);
    config.l2 = config.l2_ways * LINE << rng_below(rng, 5);
    return configured(config);
}

TEST(vm_agrees_with_a_slow_model_on_random_machines) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct rng rng = {seed};
        vm_reference references[LENGTH];
        for (size_t i = 0; i < LENGTH; i++) {
            uint64_t address = rng_below(&rng, rng_between(&rng, 1, 24) * PAGE);
            references[i] = vm_refer(address, (enum vm_access)rng_below(&rng, 3));
        }
        struct slow slow = {.config = random_config(&rng), .references = references};
        while (slow.now < LENGTH)
            slow_step(&slow);
        struct vm_counts counts = run(slow.config, references, LENGTH);
        CHECK_EQ(counts.of[VM_PAGE_FAULTS], slow.counts[VM_PAGE_FAULTS]);
        CHECK_EQ(counts.of[VM_PEAK_WORKING_SET], slow.counts[VM_PEAK_WORKING_SET]);
        CHECK_NEAR((double)counts.of[VM_MEAN_WORKING_SET],
                   (double)slow.counts[VM_MEAN_WORKING_SET] / LENGTH, 0.5);
        /* Of two pages that are never used again, optimal replacement may evict either. */
        for (int i = VM_TLB_MISSES; slow.config.policy != VM_OPTIMAL && i < VM_PAGES; i++)
            CHECKF(counts.of[i] == slow.counts[i], "count %d differs with seed %d", i, (int)seed);
    }
}

/* ---- The reader ---- */

static bool reads(const char *bytes, size_t length) {
    struct vm_config config = configured((struct vm_config){.frames = 2, .l2 = 1024, .window = 4});
    struct vm_stream stream = {.config = &config, .machines = {vm_create(&config)}};
    struct lines lines;
    struct error error;
    stream.machine_count = 1;
    lines_from_memory(&lines, bytes, length, "list");
    bool good =
        stream_read(&stream, &lines, (struct vm_notation){.pages = length % 3 == 0}, &error);
    stream_flush(&stream);
    CHECK_EQ(vm_counts(stream.machines[0]).of[VM_REFERENCES], stream.total);
    CHECK(good ? stream.total > 0 : strncmp(error.text, "list", 4) == 0);
    lines_close(&lines);
    vm_destroy(stream.machines[0]);
    free(stream.items);
    return good;
}

TEST(vm_reader_survives_fuzzing) {
    static const char SAMPLE[] = "==12== Lackey\nI  0401ab70,3\n S fefff8,8\n M 001f,4\n"
                                 "0x1000, 77 # two\nW 4096\n0xfffff x\n";
    fuzz(SAMPLE, strlen(SAMPLE), 1500, reads);
}
