#include "trace/profile_print.h"

#include <inttypes.h>
#include <math.h>

#include "base/number.h"
#include "base/text.h"

enum { BAR_WIDTH = 40 };

static uint64_t op_count(const struct profile *profile) {
    return profile->mallocs + profile->reallocs + profile->frees;
}

static double percent(uint64_t part, uint64_t whole) {
    return 100.0 * (double)part / (double)whole;
}

static void print_totals(const struct trace_summary *summary, FILE *out) {
    const struct profile *p = &summary->profile;
    fprintf(out, "  ops          %s: %s malloc, %s realloc, %s free\n",
            count_text(op_count(p)).text, count_text(p->mallocs).text, count_text(p->reallocs).text,
            count_text(p->frees).text);
    if (p->reallocs)
        fprintf(out, "  reallocs     %s grow, %s shrink\n", count_text(p->grown).text,
                count_text(p->shrunk).text);
    fprintf(out, "  peak bytes   %s (%s), at line %" PRIu32 "\n", count_text(p->peak_bytes).text,
            bytes_text(p->peak_bytes).text, p->peak_line);
    fprintf(out, "  peak blocks  %s\n", count_text(p->peak_blocks).text);
    if (p->unfreed_blocks)
        fprintf(out, "  never freed  %s in %s block%s\n", bytes_text(p->unfreed_bytes).text,
                count_text(p->unfreed_blocks).text, p->unfreed_blocks == 1 ? "" : "s");
    if (!isnan(summary->util_limit))
        fprintf(out, "  best util    %.1f%%, with %" PRIu64 "-byte alignment\n",
                100 * summary->util_limit, summary->alignment);
}

static void print_distribution(const char *title, const struct distribution *d, FILE *out) {
    if (d->count == 0)
        return;
    fprintf(out, "\n  %s: least %s, median %s, 90%% up to %s, most %s\n", title,
            count_text(d->least).text, count_text(d->median).text, count_text(d->p90).text,
            count_text(d->most).text);
    for (unsigned row = 0; row < HISTOGRAM_ROWS; row++) {
        uint64_t count = d->histogram.rows[row];
        if (count == 0)
            continue;
        fprintf(out, "    up to %10s %11s %5.1f%% ", count_text((uint64_t)1 << row).text,
                count_text(count).text, percent(count, d->count));
        for (uint64_t i = 0; i * d->count < count * BAR_WIDTH; i++)
            putc('#', out);
        putc('\n', out);
    }
}

static void print_commonest(const struct distribution *sizes, FILE *out) {
    for (size_t i = 0; i < COMMON_SIZES && sizes->common[i].count; i++)
        fprintf(out, "%s%" PRIu64 " (%.1f%%)", i ? ", " : "    commonest: ", sizes->common[i].value,
                percent(sizes->common[i].count, sizes->count));
    if (sizes->count)
        fprintf(out, "; %s distinct\n", count_text(sizes->distinct).text);
}

void summary_print(const struct trace_summary *summary, FILE *out) {
    put_visible(out, summary->name);
    putc('\n', out);
    print_totals(summary, out);
    print_distribution("Sizes in bytes", &summary->profile.sizes, out);
    print_commonest(&summary->profile.sizes, out);
    print_distribution("Lifetimes in ops", &summary->profile.lifetimes, out);
}

static void put_tally(struct json_writer *json, const char *key, struct tally tally) {
    if (tally.count == 0)
        return;
    json_begin_object(json, NULL);
    json_put_count(json, key, tally.value);
    json_put_count(json, "count", tally.count);
    json_end_object(json);
}

static void put_distribution(struct json_writer *json, const char *key,
                             const struct distribution *d) {
    if (d->count == 0) {
        json_put_null(json, key);
        return;
    }
    json_begin_object(json, key);
    json_put_count(json, "count", d->count);
    json_put_count(json, "distinct", d->distinct);
    json_put_count(json, "min", d->least);
    json_put_count(json, "median", d->median);
    json_put_count(json, "p90", d->p90);
    json_put_count(json, "p99", d->p99);
    json_put_count(json, "max", d->most);
    json_begin_array(json, "histogram");
    for (unsigned row = 0; row < HISTOGRAM_ROWS; row++)
        put_tally(json, "up_to", (struct tally){(uint64_t)1 << row, d->histogram.rows[row]});
    json_end_array(json);
    json_begin_array(json, "commonest");
    for (size_t i = 0; i < COMMON_SIZES; i++)
        put_tally(json, "value", d->common[i]);
    json_end_array(json);
    json_end_object(json);
}

void summary_put_json(const struct trace_summary *summary, struct json_writer *json) {
    const struct profile *p = &summary->profile;
    json_begin_object(json, NULL);
    json_put_string(json, "trace", summary->name);
    json_put_count(json, "ops", op_count(p));
    json_put_count(json, "mallocs", p->mallocs);
    json_put_count(json, "reallocs", p->reallocs);
    json_put_count(json, "frees", p->frees);
    json_put_count(json, "reallocs_grown", p->grown);
    json_put_count(json, "reallocs_shrunk", p->shrunk);
    json_put_count(json, "peak_payload", p->peak_bytes);
    json_put_count(json, "peak_line", p->peak_line);
    json_put_count(json, "peak_blocks", p->peak_blocks);
    json_put_count(json, "unfreed_bytes", p->unfreed_bytes);
    json_put_count(json, "unfreed_blocks", p->unfreed_blocks);
    json_put_count(json, "align", summary->alignment);
    json_put_real(json, "util_limit", summary->util_limit);
    put_distribution(json, "sizes", &p->sizes);
    put_distribution(json, "lifetimes", &p->lifetimes);
    json_end_object(json);
}
