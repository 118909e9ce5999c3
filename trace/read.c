/* Reads every dialect of trace file. docs/traces.md lists the forms. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/home.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/number.h"
#include "trace/trace.h"

enum { HEADER_NUMBERS = 4, HEADER_IDS = 1, HEADER_OPS = 2 };

/* What is known of an id. EMPTIED is after `r ID 0`, when a free may still follow. */
enum id_state { UNUSED, LIVE, EMPTIED, FREED };

struct id_entry {
    uint32_t block;
    enum id_state state;
};

struct reader {
    struct lines *lines;
    struct trace *trace;
    struct error *error;
    const char *cursor;

    uint64_t header[HEADER_NUMBERS];
    int header_count;
    uint64_t op_lines, writes, highest_id, last_size, live_bytes;
    bool has_size;

    struct id_entry *by_id; /* most files count their ids up from 0, */
    uint32_t by_id_count;
    struct map scattered; /* and any other id has its place in `others` here, from 1 */
    struct id_entry *others;
    uint32_t other_count;
    uint64_t *sizes; /* by block */
};

#define refuse(reader, ...) lines_fail((reader)->lines, (reader)->error, __VA_ARGS__)

static bool ends_word(char c) {
    return !c || c == ' ' || c == '\t' || c == '#' || c == '\f' || c == '\v';
}

/* Moves to the next word of the line, and returns whether there is one. */
static bool next_word(struct reader *reader) {
    while (*reader->cursor && *reader->cursor != '#' && ends_word(*reader->cursor))
        reader->cursor++;
    return !ends_word(*reader->cursor);
}

static bool read_number(struct reader *reader, const char *what, uint64_t *value) {
    if (!next_word(reader))
        return refuse(reader, "the %s is missing", what);
    const char *c = reader->cursor;
    if (*c == '-' && isdigit((unsigned char)c[1]))
        return refuse(reader, "the %s is negative", what);
    for (*value = 0; *c >= '0' && *c <= '9'; c++) {
        uint64_t digit = (uint64_t)(*c - '0');
        if (*value > (UINT64_MAX - digit) / 10)
            return refuse(reader, "the %s is too large", what);
        *value = *value * 10 + digit;
    }
    reader->cursor = c;
    return ends_word(*c) || refuse(reader, "the %s is not a whole number in decimal digits", what);
}

static bool read_size(struct reader *reader, bool may_be_absent, uint64_t *size) {
    if (may_be_absent && reader->has_size && !next_word(reader)) {
        *size = reader->last_size;
        return true;
    }
    if (!read_number(reader, "size", size))
        return false;
    reader->last_size = *size;
    reader->has_size = true;
    return *size <= TRACE_SIZE_LIMIT || refuse(reader, "the size is too large: the limit is 2^62");
}

static struct id_entry *entry_of(struct reader *reader, uint64_t id) {
    if (id < reader->by_id_count)
        return &reader->by_id[id];
    if (id == reader->by_id_count && !map_find(&reader->scattered, id)) {
        PUSH(reader->by_id, reader->by_id_count, (struct id_entry){0});
        return &reader->by_id[id];
    }
    uint64_t *place = map_at(&reader->scattered, id);
    if (!*place) {
        PUSH(reader->others, reader->other_count, (struct id_entry){0});
        *place = reader->other_count;
    }
    return &reader->others[*place - 1];
}

static bool add_op(struct reader *reader, enum op_kind kind, uint32_t block, uint64_t size) {
    if (reader->trace->op_count == TRACE_OP_LIMIT || reader->lines->number > UINT32_MAX)
        return refuse(reader, "the trace is longer than the limit of %s ops",
                      count_text(TRACE_OP_LIMIT).text);
    if (block != NO_BLOCK) {
        reader->live_bytes += size - reader->sizes[block];
        reader->sizes[block] = size;
    }
    if (reader->live_bytes > TRACE_SIZE_LIMIT)
        return refuse(reader, "the live blocks come to more than the limit of 2^62 bytes");
    struct op op = {.kind = (uint8_t)kind, .block = block, .size = size};
    trace_add_op(reader->trace, op, (uint32_t)reader->lines->number);
    return true;
}

/* The line of the latest op on a block. Only an error needs it. */
static uint32_t latest_line(const struct trace *trace, uint32_t block) {
    uint32_t i = trace->op_count - 1;
    while (trace->ops[i].block != block)
        i--;
    return trace->lines[i];
}

static bool read_request(struct reader *reader, enum op_kind kind, uint64_t id) {
    struct trace *trace = reader->trace;
    uint64_t size;
    if (!read_size(reader, kind == OP_MALLOC && trace->header == HEADER_2013, &size))
        return false;
    struct id_entry *entry = entry_of(reader, id);
    if (entry->state == LIVE && kind == OP_MALLOC)
        return refuse(reader, "id %" PRIu64 " is still live, from line %" PRIu32, id,
                      latest_line(trace, entry->block));
    if (entry->state != LIVE) {
        reader->sizes = xgrow(reader->sizes, trace->block_count, sizeof *reader->sizes);
        entry->block = trace_add_block(trace, id);
        reader->sizes[entry->block] = 0;
    }
    entry->state = kind == OP_REALLOC && size == 0 ? EMPTIED : LIVE;
    reader->highest_id = max_u64(reader->highest_id, id);
    return add_op(reader, kind, entry->block, size);
}

static bool read_free(struct reader *reader, uint64_t id) {
    struct id_entry *entry = entry_of(reader, id);
    if (entry->state == UNUSED)
        return add_op(reader, OP_FREE, NO_BLOCK, 0);
    if (entry->state == FREED)
        return refuse(reader, "id %" PRIu64 " was already freed, on line %" PRIu32, id,
                      latest_line(reader->trace, entry->block));
    entry->state = FREED;
    return add_op(reader, OP_FREE, entry->block, 0);
}

static bool read_op(struct reader *reader) {
    int letter = tolower((unsigned char)*reader->cursor++);
    if (!strchr("arfw", letter) || !ends_word(*reader->cursor))
        return refuse(reader, "unknown op: expected 'a ID SIZE', 'r ID SIZE' or 'f ID'");
    const char *word = next_word(reader) ? reader->cursor : "";
    if (letter == 'f' && word[0] == '-' && word[1] == '1' && ends_word(word[2])) {
        reader->cursor += 2;
        return add_op(reader, OP_FREE, NO_BLOCK, 0);
    }
    uint64_t id, length;
    if (!read_number(reader, "id", &id))
        return false;
    if (letter == 'w') {
        reader->writes++;
        return read_number(reader, "length", &length);
    }
    return letter == 'f' ? read_free(reader, id)
                         : read_request(reader, letter == 'a' ? OP_MALLOC : OP_REALLOC, id);
}

static bool read_header_number(struct reader *reader) {
    if (!read_number(reader, "header number", &reader->header[reader->header_count]))
        return false;
    if (++reader->header_count < HEADER_NUMBERS)
        return true;
    struct trace *trace = reader->trace;
    uint64_t first = reader->header[0], last = reader->header[HEADER_NUMBERS - 1];
    trace->header = first > WEIGHT_SPEED ? HEADER_CLASSIC : last <= 1 ? HEADER_2013 : HEADER_2019;
    if (trace->header != HEADER_CLASSIC)
        trace->weight = (enum weight)first;
    return true;
}

static bool in_header(const struct reader *reader) {
    return reader->op_lines == 0 && reader->header_count < HEADER_NUMBERS &&
           (isdigit((unsigned char)*reader->cursor) || *reader->cursor == '-');
}

static bool read_line(struct reader *reader) {
    while (next_word(reader) && in_header(reader))
        if (!read_header_number(reader))
            return false;
    if (!next_word(reader))
        return true;
    if (reader->header_count % HEADER_NUMBERS != 0)
        return refuse(reader, "the header has %d of its 4 numbers", reader->header_count);
    reader->op_lines++;
    return read_op(reader) && (!next_word(reader) || refuse(reader, "there is text after the op"));
}

/* The 2009-15 lab stops at its header's count, and some of its files rely on that. */
static bool at_header_count(const struct reader *reader) {
    return reader->trace->header == HEADER_2013 && reader->op_lines == reader->header[HEADER_OPS];
}

static bool read_all(struct reader *reader) {
    while (lines_next(reader->lines, reader->error)) {
        reader->cursor = reader->lines->text;
        if (at_header_count(reader) && next_word(reader)) {
            reader->trace->note =
                xformat("stopped after the header's %" PRIu64 " ops, as the 2009-15 lab does",
                        reader->op_lines);
            return true;
        }
        if (!read_line(reader))
            return false;
    }
    return !reader->lines->failed;
}

static bool check_counts(struct reader *reader) {
    struct trace *trace = reader->trace;
    uint64_t promised = reader->header[HEADER_OPS], ids = reader->header[HEADER_IDS];
    uint64_t line = max_u64(reader->lines->number, 1);
    if (reader->op_lines < promised)
        return fail(reader->error,
                    "%s:%" PRIu64 ": the file is cut short: its header says %" PRIu64
                    " ops, and it has %" PRIu64,
                    trace->name, line, promised, reader->op_lines);
    if (trace->op_count == 0)
        return fail(reader->error, "%s:%" PRIu64 ": the trace is empty: it has no ops", trace->name,
                    line);
    bool more = trace->op_count > promised || (trace->block_count && reader->highest_id >= ids);
    if (trace->header != HEADER_NONE && more && !trace->note)
        trace->note = xformat("the header says %" PRIu64 " ops and %" PRIu64 " ids, but there are "
                              "%" PRIu32 " ops and ids up to %" PRIu64 "; all are replayed",
                              promised, ids, trace->op_count, reader->highest_id);
    return true;
}

bool trace_read_lines(struct lines *lines, struct trace *trace, struct error *error) {
    *trace = (struct trace){.name = xstrdup(lines->name), .weight = WEIGHT_BOTH};
    struct reader reader = {.lines = lines, .trace = trace, .error = error};
    bool ok = read_all(&reader) && check_counts(&reader);
    free(reader.by_id);
    free(reader.others);
    free(reader.sizes);
    map_free(&reader.scattered);
    if (!ok)
        trace_free(trace);
    return ok;
}

bool trace_read(const char *path, struct trace *trace, struct error *error) {
    struct lines lines;
    *trace = (struct trace){0};
    char *shipped = home_trace_meant(path);
    bool ok = lines_open(&lines, shipped ? shipped : path, error);
    if (ok) {
        ok = trace_read_lines(&lines, trace, error);
        lines_close(&lines);
    }
    free(shipped);
    return ok;
}
