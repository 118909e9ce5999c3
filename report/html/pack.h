/* Traces and recordings as short text, which web/report/unpack.js reads.
 *
 * A text is a row of numbers. Each is written five bits to a base-64 digit, the lowest first, with
 * 32 added to every digit but its last. A signed number n is first folded to 2n, or to -2n - 1. */
#ifndef REPORT_HTML_PACK_H
#define REPORT_HTML_PACK_H

#include "report/html/recording.h"

/* A zeroed struct is empty. */
struct packed {
    char *text; /* to be freed; NULL while it is empty */
    size_t length, room;
};

void pack_number(struct packed *packed, uint64_t number);
uint64_t fold_sign(int64_t number);

/* For each op: kind + 4 * irregular + 8 * block; its size, unless it is a free; and if it is
 * irregular, a signed step in lines and a new block's id. A regular op is on the next line, and if
 * its block is new it has the next id. The block is 0 for none, or 1 + a signed step from the
 * latest one named, which for a malloc or calloc is from the first one unused. */
struct packed pack_ops(const struct trace *trace);

/* First the unit of offsets. Then for each op but a free: 0 for NULL, or 1 + reused + 2 * a signed
 * step in units, from the end of the latest payload or, if reused, from the latest given back. */
struct packed pack_places(const struct recording *recording);

/* For each growth: 2 * the time since the last + apart; its size; and if it is apart from the last
 * one's end, its offset. */
struct packed pack_growths(const struct recording *recording);

#endif
