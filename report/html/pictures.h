/* The heaps of a report, as JSON that fits in a budget. */
#ifndef REPORT_HTML_PICTURES_H
#define REPORT_HTML_PICTURES_H

#include "base/json_write.h"
#include "driver/result.h"

/* Replays each allocator on each trace, and writes an array of about `budget` bytes at most. A heap
 * is kept block by block while there is room, else as a sketch, and else not at all. */
void put_pictures(struct json_writer *json, const char *key, const struct results *results,
                  size_t budget);

#endif
