/* Where the heap's bytes went. */
#include <inttypes.h>

#include "base/number.h"
#include "driver/phrase.h"
#include "report/columns.h"
#include "report/prose.h"
#include "report/report.h"

static double percent_of(uint64_t bytes, const struct space *space) {
    return 100 * (double)bytes / (double)max_u64(space->heap, 1);
}

static void print_part(FILE *out, const struct space *space, uint64_t bytes, const char *what) {
    fprintf(out, "  %12s %5.1f%%  %s\n", bytes_text(bytes).text, percent_of(bytes, space), what);
}

void print_space(FILE *out, const struct subject *subject, const struct trace *trace,
                 const struct space *space) {
    char holes[64];
    snprintf(holes, sizeof holes, "in %s hole%s", count_text(space->hole_count).text,
             space->hole_count == 1 ? "" : "s");
    print_part(out, space, space->live, "live");
    print_part(out, space, space->overhead, "in overhead and padding");
    print_part(out, space, space->holes, holes);
    print_part(out, space, space->top, "unused at the top");
    if (space->missed_op != NO_OP)
        print_prose(
            out, "  ",
            "On line %" PRIu32 ", %s needed a larger heap while a gap of %" PRIu64 " bytes "
            "stood free at heap offset %" PRIu64 ". That is the sign of a missed merge, or of "
            "a free block that the search does not find.",
            trace->lines[space->missed_op], call_phrase(subject, trace, space->missed_op).text,
            space->gap_size, space->gap_offset);
}

static void add_space(struct columns *columns, const struct trace_result *result) {
    const struct space *space = &result->space;
    columns_row(columns);
    columns_text(columns, bytes_text(space->heap).text);
    columns_number(columns, percent_of(space->live, space), 1, "%");
    columns_number(columns, percent_of(space->overhead, space), 1, "%");
    columns_number(columns, percent_of(space->holes, space), 1, "%");
    columns_number(columns, percent_of(space->top, space), 1, "%");
    if (space->missed_op == NO_OP)
        columns_text(columns, "-");
    else
        strings_add(&columns->rows[columns->row_count - 1], "line %" PRIu32,
                    result->trace->lines[space->missed_op]);
    columns_text(columns, result->trace->name);
}

void print_space_table(FILE *out, const struct run *run) {
    struct columns columns = {0};
    for (const struct trace_result *result = run->traces; result->trace; result++) {
        if (result->space.known && columns.row_count == 0) {
            print_prose(out, "",
                        "\nEach heap when it last grew. A miss is a request that grew the heap "
                        "while a gap with room for it stood free.");
            columns_row(&columns);
            strings_split(&columns.rows[0], "heap,live,overhead,holes,top,miss,trace", ",");
        }
        if (result->space.known)
            add_space(&columns, result);
    }
    columns_print(&columns, out);
}
