/* What went wrong, each cause once; then advice and notes. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/number.h"
#include "base/text.h"
#include "report/prose.h"
#include "report/report.h"

enum { MOST_NAMED = 4 };

static void print_heading(FILE *out, const struct run *run, const struct failure *failure) {
    putc('\n', out);
    put_colour(out, COLOUR_RED);
    fputs("FAILED ", out);
    put_colour(out, COLOUR_PLAIN);
    if (failure->test)
        fputs("contract test ", out);
    put_visible(out, failure->trace ? failure->trace->name : run->subject->name);
    if (failure->op != NO_OP)
        fprintf(out, ":%" PRIu32, failure_line(failure));
    fprintf(out, ": %s", failure_kind_name(failure->kind));
    if (failure->rule)
        fprintf(out, " %s", failure->rule);
    if (failure->op != NO_OP)
        fprintf(out, ", at op %" PRIu32 " (%s)", failure->op + 1,
                trace_op_text(failure->trace, failure->op).text);
    putc('\n', out);
}

static void print_culprit(FILE *out, const struct failure *failure) {
    const struct culprit *culprit = &failure->culprit;
    if (!culprit->deed)
        return;
    const char *text = culprit->text ? culprit->text : "";
    char *place = xformat("%s%sin %s()%s%s", culprit->source ? culprit->source : "",
                          culprit->source ? ", " : "", culprit->function, *text ? ":  " : "", text);
    print_prose(out, "  ", "\n%s", culprit->deed);
    put_colour(out, COLOUR_BOLD);
    print_quoted(out, "    ", place);
    put_colour(out, COLOUR_PLAIN);
    free(place);
    for (size_t i = 0; i < culprit->called.count; i++)
        print_quoted(out, "    called from ", culprit->called.items[i]);
}

static void print_repro(FILE *out, const struct failure *failure) {
    if (failure->repro.count > 0)
        fputs("\n  The smallest trace found that fails in the same way:\n", out);
    for (size_t i = 0; i < failure->repro.count; i++)
        put_lines(out, "    ", failure->repro.items[i]);
    if (failure->rerun)
        put_lines(out, "  Run it again:  ", failure->rerun);
    if (failure->debug)
        put_lines(out, "  Open gdb:      ", failure->debug);
}

static void print_others(FILE *out, const struct failures *all, const struct failure *cause) {
    struct strings named = {0};
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++) {
        const struct failure *failure = all->items[i];
        if (failure->same_as == cause && failure->trace && count++ < MOST_NAMED)
            strings_add(&named, "%s", path_name(failure->trace->name));
    }
    char *names = strings_join(&named, ", ");
    if (count > 0)
        print_prose(out, "  ", "\n%zu more fail%s in the same way or at the same line: %s%s", count,
                    count == 1 ? "s" : "", names, count > MOST_NAMED ? ", ..." : "");
    free(names);
    strings_free(&named);
}

static void print_failure(FILE *out, const struct run *run, const struct failure *failure) {
    print_heading(out, run, failure);
    print_prose(out, "  ", "%s", failure->message);
    if (failure->space.known) {
        fprintf(out, "\n  The heap then, of %s:\n", bytes_text(failure->space.heap).text);
        print_space(out, run->subject, failure->trace, &failure->space);
    }
    print_culprit(out, failure);
    for (size_t i = 0; i < failure->notes.count; i++)
        print_prose(out, "  ", "%s", failure->notes.items[i]);
    print_repro(out, failure);
}

static void print_advice(FILE *out, const struct run *run) {
    if (run->advice.count == 0 || !run->valid)
        return;
    fputs("\nAdvice, on what its lab did not ask for or it has yet to define. It costs no score:\n",
          out);
    for (size_t i = 0; i < run->advice.count; i++) {
        const struct failure *advice = run->advice.items[i];
        const char *found = strchr(advice->message, '\n');
        print_prose(out, "  ", "%s: %s", advice->test, found ? found + 1 : advice->message);
    }
}

void print_findings(FILE *out, const struct run *run) {
    struct failures all = run_failures(run);
    for (size_t i = 0; i < all.count; i++) {
        if (!all.items[i]->same_as) {
            print_failure(out, run, all.items[i]);
            print_others(out, &all, all.items[i]);
        }
    }
    free(all.items);
    print_advice(out, run);
    for (size_t i = 0; i < run->notes.count; i++)
        print_prose(out, "", "\n%s", run->notes.items[i]);
}

bool has_findings(const struct run *run) {
    struct failures all = run_failures(run);
    free(all.items);
    return all.count + run->advice.count + run->notes.count > 0;
}
