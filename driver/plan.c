#include "driver/plan.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/files.h"
#include "base/memory.h"
#include "driver/protocol.h"

struct planner {
    struct plan *plan;
    uint32_t *slots; /* by block; 0 unless it is live */
    uint32_t *spare; /* slots that have been given up, the latest last */
    size_t spare_count;
    struct step batch[4096];
    size_t batched;
    bool ok;
};

static void flush(struct planner *planner) {
    size_t bytes = planner->batched * sizeof(struct step);
    planner->ok = planner->ok && write_all(planner->plan->fd, planner->batch, bytes);
    planner->batched = 0;
}

static void add_step(struct planner *planner, struct step step) {
    planner->plan->step_count++;
    planner->batch[planner->batched++] = step;
    if (planner->batched == COUNT_OF(planner->batch))
        flush(planner);
}

static void add_free(struct planner *planner, uint32_t block) {
    uint32_t slot = block == NO_BLOCK ? 0 : planner->slots[block];
    add_step(planner, (struct step){.kind = STEP_FREE, .slot = slot});
    if (slot) {
        planner->spare[planner->spare_count++] = slot;
        planner->slots[block] = 0;
    }
}

static void add_request(struct planner *planner, const struct op *op) {
    uint32_t *slot = &planner->slots[op->block];
    enum step_kind kind = op->kind == OP_MALLOC   ? STEP_MALLOC
                          : op->kind == OP_CALLOC ? STEP_CALLOC
                          : *slot                 ? STEP_REALLOC
                                                  : STEP_REALLOC_NULL;
    if (!*slot)
        *slot = planner->spare_count ? planner->spare[--planner->spare_count]
                                     : planner->plan->slot_count++;
    add_step(planner, (struct step){op->size, *slot, (uint8_t)kind, op->may_fail, op->count});
}

static void add_steps(struct planner *planner, const struct trace *trace) {
    for (uint32_t i = 0; i < trace->op_count; i++) {
        const struct op *op = &trace->ops[i];
        if (op->kind == OP_FREE)
            add_free(planner, op->block);
        else
            add_request(planner, op);
    }
    for (uint32_t block = 0; block < trace->block_count; block++)
        if (planner->slots[block])
            add_free(planner, block);
    flush(planner);
}

bool plan_make(const struct trace *trace, struct plan *plan, struct error *error) {
    *plan = (struct plan){.trace = trace, .fd = scratch_file(error), .slot_count = 1};
    if (plan->fd < 0)
        return false;
    plan->peak = trace_peak(trace, 1);
    struct planner planner = {.plan = plan,
                              .slots = xcalloc(trace->block_count, sizeof(uint32_t)),
                              .spare = xcalloc(trace->block_count, sizeof(uint32_t)),
                              .ok = true};
    add_steps(&planner, trace);
    if (!planner.ok) {
        error_set_errno(error, "cannot write a temporary file");
        plan_free(plan);
    }
    free(planner.slots);
    free(planner.spare);
    return planner.ok;
}

void plan_free(struct plan *plan) {
    close(plan->fd);
    plan->fd = -1;
}
