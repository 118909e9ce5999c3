/* Results as CSV: a row for each allocator on each trace, and for each failure outside a trace. */
#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "report/report.h"

static void put_figure(FILE *out, double value) {
    if (isfinite(value))
        fprintf(out, ",%.8g", value);
    else
        putc(',', out);
}

static void put_field(FILE *out, const char *text) {
    putc(',', out);
    put_csv_text(out, text ? text : "");
}

static void end_row(FILE *out, const struct run *run, const struct failure *failure) {
    put_figure(out, run->score.total);
    put_field(out, failure ? failure_kind_name(failure->kind) : NULL);
    put_figure(out, failure && failure->op != NO_OP ? (double)failure_line(failure) : NAN);
    put_field(out, failure ? failure->culprit.source : NULL);
    putc('\n', out);
}

static void print_trace_row(FILE *out, const struct run *run, const struct trace_result *result) {
    static const char *const VALIDITY[] = {
        [UNFINISHED] = "", [VALID] = "true", [INVALID] = "false"};
    put_csv_text(out, run->subject->name);
    put_field(out, result->trace->name);
    fprintf(out, ",%s,%" PRIu32, VALIDITY[result->validity], result->trace->op_count);
    if (result->validity == VALID)
        fprintf(out, ",%" PRIu64 ",%" PRIu64, result->peak_payload, result->heap_bytes);
    else
        fputs(",,", out);
    put_figure(out, result->util);
    put_figure(out, result->secs);
    put_figure(out, kops_of(result));
    put_figure(out, result->spread);
    put_figure(out, result->libc_secs / result->secs);
    put_figure(out, result->cost);
    end_row(out, run, result->failure);
}

static void print_failure_row(FILE *out, const struct run *run, const struct failure *failure) {
    put_csv_text(out, run->subject->name);
    put_field(out, failure->test ? failure->test : failure->rule);
    fputs(",false,,,,,,,,,", out);
    end_row(out, run, failure);
}

void print_csv(FILE *out, const struct results *results) {
    fputs("allocator,trace,valid,ops,peak_payload,heap_bytes,util,secs,kops,spread,over_libc,cost,"
          "score,failure,line,source\n",
          out);
    for (const struct run *run = results->runs; run < results->runs + results->run_count; run++) {
        for (const struct trace_result *result = run->traces; result->trace; result++)
            print_trace_row(out, run, result);
        for (size_t i = 0; i < run->failures.count; i++)
            print_failure_row(out, run, run->failures.items[i]);
    }
}
