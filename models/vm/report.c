/* A study as tables, as JSON and as a plot. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/number.h"
#include "models/vm/study.h"
#include "report/columns.h"

/* A row that `needs` a count is shown only where some result has any of that. */
static const struct {
    const char *key, *label;
    enum vm_count needs;
} ROWS[VM_COUNTS] = {
    {"references", "references", VM_REFERENCES},
    {"allocator_references", "  by the allocator", VM_OWN_REFERENCES},
    {"fetches", "  of instructions", VM_FETCHES},
    {"tlb_misses", "TLB misses", VM_REFERENCES},
    {"fetch_tlb_misses", "instruction TLB misses", VM_FETCHES},
    {"l1_misses", "L1 misses", VM_REFERENCES},
    {"fetch_l1_misses", "instruction L1 misses", VM_FETCHES},
    {"l2_misses", "L2 misses", VM_REFERENCES},
    {"l1_write_backs", "write-backs from L1", VM_REFERENCES},
    {"l2_write_backs", "write-backs to memory", VM_REFERENCES},
    {"page_faults", "page faults", VM_REFERENCES},
    {"page_write_backs", "pages written back", VM_REFERENCES},
    {"protection_faults", "protection faults", VM_REFERENCES},
    {"pages", "pages touched", VM_REFERENCES},
    {"mean_working_set", "working set, mean pages", VM_REFERENCES},
    {"peak_working_set", "working set, peak pages", VM_REFERENCES},
    {"page_table_bytes", "page-table memory", VM_REFERENCES},
};

static char *name_of(const struct vm_study *study, const struct vm_result *result) {
    const char *policy = VM_POLICY_NAMES[result->policy];
    if (result->allocator && study->policy_count > 1)
        return xformat("%s/%s", result->allocator, policy);
    return xstrdup(result->allocator ? result->allocator : policy);
}

static enum vm_count swept_count(const struct vm_study *study) {
    return study->sweep == SWEEP_FRAMES ? VM_PAGE_FAULTS : VM_L2_MISSES;
}

static void print_machine(const struct vm_config *config, FILE *out) {
    fprintf(out, "%" PRIu64 "-bit addresses (", config->address_bits);
    for (unsigned level = 0; level < config->levels; level++)
        fprintf(out, "%u+", vm_index_bits(config, level));
    fprintf(out, "%u), frames: %s of %s, replacement: %s\n", config->page_bits,
            count_text(config->frames).text, bytes_text(config->page).text,
            config->policy < VM_POLICIES ? VM_POLICY_NAMES[config->policy] : "by column");
    fprintf(out,
            "TLB %" PRIu64 " entries %" PRIu64 "-way, L1 %s %" PRIu64 "-way, L2 %s %" PRIu64
            "-way, %" PRIu64 "-byte lines\n",
            config->tlb, config->tlb_ways, bytes_text(config->l1).text, config->l1_ways,
            bytes_text(config->l2).text, config->l2_ways, config->line);
}

static void start_row(struct columns *columns, const char *label) {
    columns_row(columns);
    columns_text(columns, label);
}

static struct columns start_table(const struct vm_study *study, const char *corner) {
    struct columns columns = {.first_left = true};
    start_row(&columns, corner);
    for (size_t i = 0; i < study->result_count; i++) {
        char *name = name_of(study, &study->results[i]);
        columns_text(&columns, name);
        free(name);
    }
    return columns;
}

static bool any_has(const struct vm_study *study, enum vm_count count) {
    for (size_t i = 0; i < study->result_count; i++)
        if (study->results[i].counts.of[count])
            return true;
    return false;
}

static void print_counts(const struct vm_study *study, FILE *out) {
    struct columns columns =
        start_table(study, strcmp(study->input, "-") != 0 ? path_name(study->input) : "");
    for (enum vm_count count = VM_REFERENCES; count < VM_COUNTS; count++) {
        if (count != VM_REFERENCES && !any_has(study, ROWS[count].needs))
            continue;
        start_row(&columns, ROWS[count].label);
        for (size_t i = 0; i < study->result_count; i++) {
            uint64_t value = study->results[i].counts.of[count];
            columns_text(&columns, (count == VM_TABLE_BYTES ? bytes_text : count_text)(value).text);
        }
    }
    putc('\n', out);
    columns_print(&columns, out);
}

static void print_sweep(const struct vm_study *study, FILE *out) {
    bool frames = study->sweep == SWEEP_FRAMES;
    struct columns columns =
        start_table(study, frames ? "page faults, by frames" : "L2 misses, by size");
    for (size_t row = 0; row < study->results->point_count; row++) {
        start_row(&columns,
                  (frames ? count_text : bytes_text)(study->results->points[row].value).text);
        for (size_t i = 0; i < study->result_count; i++)
            columns_text(
                &columns,
                count_text(study->results[i].points[row].counts.of[swept_count(study)]).text);
    }
    if (frames)
        start_row(&columns, "thrashes at frames");
    for (size_t i = 0; frames && i < study->result_count; i++) {
        uint64_t most = vm_thrashes_at(&study->results[i]);
        columns_text(&columns, most ? count_text(most).text : "-");
    }
    putc('\n', out);
    columns_print(&columns, out);
}

void study_print(const struct vm_study *study, FILE *out) {
    struct vm_config config = study->config;
    config.policy = study->policy_count == 1 ? study->policies[0] : VM_POLICIES;
    print_machine(&config, out);
    if (study->input)
        print_counts(study, out);
    if (study->sweep)
        print_sweep(study, out);
    for (size_t i = 0; i < study->walk_count; i++)
        vm_walk_print(&study->walks[i], &config, out);
}

static void put_counts(struct json_writer *json, const struct vm_counts *counts) {
    for (size_t i = 0; i < VM_COUNTS; i++)
        json_put_count(json, ROWS[i].key, counts->of[i]);
}

static void put_sweep(struct json_writer *json, const struct vm_study *study,
                      const struct vm_result *result) {
    if (study->sweep == SWEEP_FRAMES)
        json_put_count(json, "thrashes_at", vm_thrashes_at(result));
    json_begin_array(json, "sweep");
    for (size_t i = 0; i < result->point_count; i++) {
        json_begin_object(json, NULL);
        json_put_count(json, study->sweep == SWEEP_FRAMES ? "frames" : "l2",
                       result->points[i].value);
        put_counts(json, &result->points[i].counts);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_runs(struct json_writer *json, const struct vm_study *study) {
    json_begin_array(json, "runs");
    for (size_t i = 0; study->input && i < study->result_count; i++) {
        const struct vm_result *result = &study->results[i];
        json_begin_object(json, NULL);
        json_put_string(json, "allocator", result->allocator);
        json_put_string(json, "policy", VM_POLICY_NAMES[result->policy]);
        put_counts(json, &result->counts);
        if (study->sweep)
            put_sweep(json, study, result);
        json_end_object(json);
    }
    json_end_array(json);
}

void study_json(const struct vm_study *study, FILE *out) {
    struct json_writer json = {.out = out, .indented = 4};
    struct vm_config config = study->config;
    json_begin_object(&json, NULL);
    json_put_count(&json, "format", 1);
    json_put_string(&json, "input", study->input);
    json_begin_object(&json, "machine");
    for (size_t i = 0; i < VM_PARAMETERS; i++)
        json_put_count(&json, VM_PARAMETER[i].key, *vm_field(&config, i));
    json_end_object(&json);
    put_runs(&json, study);
    json_begin_array(&json, "explained");
    for (size_t i = 0; i < study->walk_count; i++)
        vm_walk_json(&study->walks[i], &config, &json);
    json_end_array(&json);
    json_end_object(&json);
}

struct plot study_plot(const struct vm_study *study) {
    bool frames = study->sweep == SWEEP_FRAMES;
    struct plot plot = {
        .title = frames ? "Page faults as memory grows" : "L2 misses as L2 grows",
        .x = {.label = frames ? "frames" : "L2 size", .bytes = !frames, .log = true},
        .y = {.label = ROWS[swept_count(study)].label, .log = true}};
    for (size_t i = 0; i < study->result_count; i++) {
        const struct vm_result *result = &study->results[i];
        char *name = name_of(study, result);
        plot_add_series(&plot, name);
        free(name);
        for (size_t j = 0; j < result->point_count; j++)
            plot_add_point(&plot, (double)result->points[j].value,
                           (double)result->points[j].counts.of[swept_count(study)]);
    }
    return plot;
}
