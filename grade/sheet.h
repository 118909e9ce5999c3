/* The grade sheet: a ranked table, JSON or CSV. */
#ifndef GRADE_SHEET_H
#define GRADE_SHEET_H

#include "grade/roster.h"
#include "grade/rubric.h"

/* Puts the best first, as the others expect. */
void sheet_sort(struct roster *roster);

void sheet_print_table(FILE *out, const struct roster *roster, const struct rubric *rubric);
void sheet_print_json(FILE *out, const struct roster *roster, const struct rubric *rubric);
void sheet_print_csv(FILE *out, const struct roster *roster);

#endif
