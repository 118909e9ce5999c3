#include "grade/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "report/columns.h"

/* Of a note in the table, in bytes. */
enum { LONGEST_NOTE = 120 };

/* ---- Rank ---- */

/* Where speed was not measured there is no score, and utilization decides. */
static double merit_of(const struct mark *mark) {
    return isfinite(mark->score) ? mark->score : isfinite(mark->util) ? mark->util : 0;
}

static int compare_marks(const struct mark *one, const struct mark *other) {
    double ahead = merit_of(one) - merit_of(other);
    return ahead > 0 ? -1 : ahead < 0 ? 1 : other->valid - one->valid;
}

static int compare_submissions(const void *a, const void *b) {
    const struct submission *one = a, *other = b;
    int order = compare_marks(&one->mark, &other->mark);
    return order ? order : strcmp(one->name, other->name);
}

void sheet_sort(struct roster *roster) {
    qsort(roster->items, roster->count, sizeof *roster->items, compare_submissions);
}

/* Equals share a rank. */
static size_t rank_at(const struct roster *roster, size_t index, size_t previous) {
    bool tied =
        index > 0 && compare_marks(&roster->items[index - 1].mark, &roster->items[index].mark) == 0;
    return tied ? previous : index + 1;
}

/* ---- Notes ---- */

static void add_note(char **notes, const char *separator, const char *note) {
    char *longer = xformat("%s%s%s", *notes, **notes ? separator : "", note);
    free(*notes);
    *notes = longer;
}

static char *notes_on(const struct submission *submission) {
    char *notes = xstrdup("");
    if (submission->mark.bits == 32 && sizeof(void *) > 4)
        add_note(&notes, "; ", "graded as 32-bit");
    if (submission->mark.stands_out)
        add_note(&notes, "; ", "STANDS OUT on the hidden traces");
    if (submission->source && submission->remark)
        add_note(&notes, "; ", submission->remark);
    return notes;
}

static char *notes_and_cause(const struct submission *submission) {
    char *text = notes_on(submission);
    if (submission->mark.kind) {
        add_note(&text, "; ", submission->mark.kind);
        add_note(&text, ": ", submission->mark.cause);
    }
    if (strlen(text) > LONGEST_NOTE) {
        char *end = text + LONGEST_NOTE - strlen("...");
        while (end > text && (*end & 0xc0) == 0x80)
            end--;
        memcpy(end, "...", sizeof "...");
    }
    return text;
}

/* ---- The table ---- */

static void add_headings(struct columns *table, const struct rubric *rubric) {
    struct strings words = {0};
    strings_split(&words, "rank name valid score util", " ");
    strings_split(&words, rubric_is_by_cost(rubric) ? "cost" : "Kops /libc", " ");
    if (rubric->holdout)
        strings_split(&words, rubric->count_hidden ? "public gap" : "hidden gap", " ");
    table->also_left = 1U << 1 | 1U << words.count;
    strings_split(&words, "lab notes", " ");
    PUSH(table->rows, table->row_count, words);
}

static void add_figures(struct columns *table, const struct mark *mark,
                        const struct rubric *rubric) {
    columns_number(table, mark->score, 1, "");
    columns_number(table, 100 * mark->util, 1, "%");
    if (rubric_is_by_cost(rubric)) {
        columns_number(table, mark->cost, 1, "");
    } else {
        columns_number(table, mark->kops, 0, "");
        columns_figure(table, mark->over_libc, "x");
    }
    if (rubric->holdout) {
        columns_number(table, rubric->count_hidden ? mark->public_score : mark->hidden_score, 1,
                       "");
        columns_number(table, mark->public_score - mark->hidden_score, 1, "");
    }
}

static void print_summary(FILE *out, const struct roster *roster) {
    size_t valid = 0, count = roster->count;
    for (size_t i = 0; i < count; i++)
        valid += roster->items[i].mark.valid;
    double median =
        (roster->items[count / 2].mark.score + roster->items[(count - 1) / 2].mark.score) / 2;
    fprintf(out, "\n%zu of %zu valid", valid, count);
    if (isfinite(median))
        fprintf(out, "; median score %.1f", median);
    putc('\n', out);
}

void sheet_print_table(FILE *out, const struct roster *roster, const struct rubric *rubric) {
    struct columns table = {0};
    add_headings(&table, rubric);
    for (size_t i = 0, rank = 0; i < roster->count; i++) {
        const struct submission *submission = &roster->items[i];
        char *notes = notes_and_cause(submission);
        columns_row(&table);
        columns_number(&table, (double)(rank = rank_at(roster, i, rank)), 0, "");
        columns_text(&table, submission->name);
        columns_text(&table, submission->mark.valid ? "yes" : "no");
        add_figures(&table, &submission->mark, rubric);
        columns_text(&table, submission->mark.lab ? submission->mark.lab : "-");
        if (*notes)
            columns_text(&table, notes);
        free(notes);
    }
    columns_print(&table, out);
    print_summary(out, roster);
}

/* ---- JSON and CSV, which have the same fields ---- */

enum { FIELDS = 18 };

struct row {
    struct json fields[FIELDS];
    const char *keys[FIELDS], *texts[FIELDS];
    size_t count;
    char *notes;
};

static void add_field(struct row *row, const char *key, struct json value) {
    row->keys[row->count] = key;
    row->fields[row->count++] = value;
}

static void add_real(struct row *row, const char *key, double value) {
    add_field(row, key, (struct json){isfinite(value) ? JSON_NUMBER : JSON_NULL, .number = value});
}

static void add_truth(struct row *row, const char *key, bool value) {
    add_field(row, key, (struct json){JSON_BOOL, .truth = value});
}

static void add_text(struct row *row, const char *key, const char *text) {
    row->texts[row->count] = text;
    add_field(row, key, (struct json){.type = JSON_NULL});
}

static struct row row_of(const struct submission *submission, size_t rank) {
    const struct mark *mark = &submission->mark;
    struct row row = {.notes = notes_on(submission)};
    add_text(&row, "name", submission->name);
    add_real(&row, "rank", (double)rank);
    add_truth(&row, "valid", mark->valid);
    add_real(&row, "score", mark->score);
    add_real(&row, "util", mark->util);
    add_real(&row, "kops", mark->kops);
    add_real(&row, "over_libc", mark->over_libc);
    add_real(&row, "cost", mark->cost);
    add_real(&row, "public_score", mark->public_score);
    add_real(&row, "hidden_score", mark->hidden_score);
    add_real(&row, "gap", mark->public_score - mark->hidden_score);
    add_truth(&row, "stands_out", mark->stands_out);
    add_text(&row, "lab", mark->lab);
    add_real(&row, "bits", mark->bits);
    add_text(&row, "failure", mark->kind);
    add_text(&row, "cause", mark->cause);
    add_text(&row, "notes", *row.notes ? row.notes : NULL);
    add_text(&row, "source", submission->source);
    return row;
}

static void put_submission(struct json_writer *json, const struct submission *submission,
                           size_t rank) {
    struct row row = row_of(submission, rank);
    json_begin_object(json, NULL);
    for (size_t i = 0; i < row.count; i++) {
        if (row.texts[i])
            json_put_string(json, row.keys[i], row.texts[i]);
        else
            json_put_tree(json, row.keys[i], &row.fields[i]);
    }
    json_put_bool(json, "reused", submission->mark.reused);
    json_put_tree(json, "run", mark_run(&submission->mark));
    json_end_object(json);
    free(row.notes);
}

void sheet_print_json(FILE *out, const struct roster *roster, const struct rubric *rubric) {
    struct json_writer json = {.out = out, .indented = 3};
    json_begin_object(&json, NULL);
    json_put_count(&json, "format", 1);
    json_put_string(&json, "course", rubric->course.name);
    json_begin_array(&json, "submissions");
    for (size_t i = 0, rank = 0; i < roster->count; i++)
        put_submission(&json, &roster->items[i], rank = rank_at(roster, i, rank));
    json_end_array(&json);
    json_end_object(&json);
}

static void print_csv_row(FILE *out, const struct row *row, bool headings) {
    for (size_t i = 0; i < row->count; i++) {
        const struct json *field = &row->fields[i];
        if (headings || row->texts[i])
            put_csv_text(out, headings ? row->keys[i] : row->texts[i]);
        else if (field->type == JSON_NUMBER)
            fprintf(out, "%.8g", field->number);
        else if (field->type == JSON_BOOL)
            fputs(field->truth ? "true" : "false", out);
        putc(i + 1 < row->count ? ',' : '\n', out);
    }
}

void sheet_print_csv(FILE *out, const struct roster *roster) {
    for (size_t i = 0, rank = 0; i < roster->count; i++) {
        struct row row = row_of(&roster->items[i], rank = rank_at(roster, i, rank));
        if (i == 0)
            print_csv_row(out, &row, true);
        print_csv_row(out, &row, false);
        free(row.notes);
    }
}
