#include "base/json_write.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "models/gc/report.h"

static void print_usage(const char *label, struct gc_usage usage, FILE *out) {
    fprintf(out, "%13s %14s %14s %14s %14s\n", label, count_text(usage.live).text,
            count_text(usage.per_cycle).text, count_text(gc_usage_bound(usage)).text,
            count_text(usage.peak).text);
}

static void print_classes(const struct gc_run *run, FILE *out) {
    struct gc_usage sum = {.peak = run->whole.peak};
    fprintf(out, "%13s %14s %14s %14s %14s\n", "block size", "L", "A", "L + 2A", "real peak");
    for (unsigned i = 0; i < GC_CLASSES; i++) {
        if (run->classes[i].peak)
            print_usage(count_text(gc_block_size(i)).text, run->classes[i], out);
        sum.live += run->classes[i].live;
        sum.per_cycle += run->classes[i].per_cycle;
    }
    print_usage("sum", sum, out);
}

void gc_run_print(const struct gc_run *run, FILE *out) {
    uint64_t peak = run->whole.peak + run->metadata, bound = gc_class_bound(run) + run->metadata;
    put_visible(out, run->name);
    fprintf(out, ": %s cycles\n\n", count_text(run->cycles).text);
    print_classes(run, out);
    fprintf(out, "\nbound          %s bytes: the sum, and %s of metadata\n", count_text(bound).text,
            count_text(run->metadata).text);
    fprintf(out, "real peak      %s bytes, %.1f%% of the bound\n", count_text(peak).text,
            100.0 * (double)peak / (double)bound);
    fprintf(out, "longest pause  %s units of work (the limit is %s), %s ns\n",
            count_text(run->pause_work).text, count_text(run->work).text,
            count_text(run->pause_nanoseconds).text);
    fprintf(out, "as one heap    L = %s, A = %s and k = %.4f bound it at %s\n",
            bytes_text(run->whole.live).text, bytes_text(run->whole.per_cycle).text, run->k,
            bytes_text(gc_k_bound(run) + run->metadata).text);
}

static void put_usage(struct json_writer *json, struct gc_usage usage, uint64_t metadata,
                      uint64_t bound) {
    json_put_count(json, "live", usage.live);
    json_put_count(json, "per_cycle", usage.per_cycle);
    json_put_count(json, "bound", bound + metadata);
    json_put_count(json, "peak", usage.peak + metadata);
}

static void put_classes(struct json_writer *json, const struct gc_run *run) {
    json_begin_array(json, "classes");
    for (unsigned i = 0; i < GC_CLASSES; i++) {
        if (!run->classes[i].peak)
            continue;
        json_begin_object(json, NULL);
        json_put_count(json, "block_size", gc_block_size(i));
        put_usage(json, run->classes[i], 0, gc_usage_bound(run->classes[i]));
        json_end_object(json);
    }
    json_end_array(json);
}

void gc_run_json(const struct gc_run *run, FILE *out) {
    struct json_writer json = {.out = out, .indented = 2};
    json_begin_object(&json, NULL);
    json_put_count(&json, "format", 1);
    json_put_string(&json, "trace", run->name);
    json_put_count(&json, "work", run->work);
    json_put_count(&json, "cycles", run->cycles);
    put_usage(&json, run->whole, run->metadata, gc_class_bound(run));
    json_put_count(&json, "metadata", run->metadata);
    json_put_real(&json, "k", run->k);
    json_put_count(&json, "k_bound", gc_k_bound(run) + run->metadata);
    json_put_count(&json, "pause_work", run->pause_work);
    json_put_count(&json, "pause_ns", run->pause_nanoseconds);
    put_classes(&json, run);
    json_end_object(&json);
}

struct plot gc_run_plot(const struct gc_run *run) {
    static const char *const NAMES[] = {"bound", "heap", "live and garbage", "live"};
    struct plot plot = {.title = "The collector's heap beside its bound",
                        .x = {.label = "ops of the trace"},
                        .y = {"memory", .bytes = true}};
    for (size_t line = 0; line < COUNT_OF(NAMES); line++) {
        plot_add_series(&plot, NAMES[line]);
        for (const struct gc_sample *at = run->samples; at < run->samples + run->sample_count;
             at++) {
            uint64_t values[] = {gc_class_bound(run) + run->metadata, at->blocks + run->metadata,
                                 at->occupied, at->live};
            plot_add_point(&plot, (double)at->ops, (double)values[line]);
        }
    }
    return plot;
}
