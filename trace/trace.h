/* A trace in memory: the calls that a program made to its allocator. docs/traces.md has the file
 * format.
 *
 * A file may use an id again and again. In memory each life of an id is a block of its own,
 * numbered from 0 in order of birth. So a block's first op is a malloc, or a realloc of NULL; a
 * free is its last; and a table by block needs no more entries than the trace has ops. */
#ifndef TRACE_TRACE_H
#define TRACE_TRACE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "base/error.h"
#include "base/lines.h"

#define TRACE_OP_LIMIT 200000000

/* For one block, and for all that are live at once. */
#define TRACE_SIZE_LIMIT ((uint64_t)1 << 62)

/* As the block of a free: free(NULL). */
#define NO_BLOCK UINT32_MAX

enum op_kind { OP_MALLOC, OP_FREE, OP_REALLOC, OP_CALLOC };

/* It has the same layout in 32-bit and 64-bit programs. No file holds a calloc or `may_fail`:
 * those serve the contract tests. */
struct op {
    uint64_t size; /* 0 for a free */
    uint32_t block;
    uint8_t kind;
    bool may_fail;  /* NULL is a right answer too */
    uint16_t count; /* calloc's first argument */
};

enum trace_header { HEADER_NONE, HEADER_CLASSIC, HEADER_2013, HEADER_2019 };

/* What a trace counts towards in a course's score, numbered as in the later labs' headers. */
enum weight { WEIGHT_NONE, WEIGHT_BOTH, WEIGHT_UTIL, WEIGHT_SPEED };

/* A zeroed struct is an empty trace. */
struct trace {
    char *name;
    struct op *ops;
    uint32_t *lines; /* for each op, its line in the file */
    uint32_t op_count;
    uint64_t *ids; /* for each block, its id in the file */
    uint32_t block_count;
    enum trace_header header;
    enum weight weight; /* the header's, if it is of a lab that used it */
    char *note;         /* something odd about the file that its user should be told, or NULL */
};

/* Reads the file at `path`, or standard input for "-". On failure there is nothing to free. */
bool trace_read(const char *path, struct trace *trace, struct error *error);
bool trace_read_lines(struct lines *lines, struct trace *trace, struct error *error);

/* Writes the classic header and the ops. The ids written are the block numbers. */
void trace_write(const struct trace *trace, FILE *out);

/* The same to a file that appears whole or not at all; NULL or "-" is standard output. */
bool trace_save(const struct trace *trace, const char *path, struct error *error);

void trace_free(struct trace *trace);

/* Building a trace. Ids and lines are those that trace_write would give it. */
uint32_t trace_add_malloc(struct trace *trace, uint64_t size); /* returns the new block */
void trace_add_realloc(struct trace *trace, uint32_t block, uint64_t size);
void trace_add_free(struct trace *trace, uint32_t block);
void trace_append(struct trace *trace, struct op op); /* its block is the caller's to add */

/* The same with every detail chosen by the caller. */
uint32_t trace_add_block(struct trace *trace, uint64_t id);
void trace_add_op(struct trace *trace, struct op op, uint32_t line);

/* The most bytes ever live at once, with each size rounded up to a multiple of `alignment`. */
uint64_t trace_peak(const struct trace *trace, uint64_t alignment);

/* The best utilization that any allocator with this alignment could have. */
double trace_util_limit(const struct trace *trace, uint64_t alignment);

/* An op as a file has it: "a 7 24". */
struct op_text {
    char text[64];
};
struct op_text trace_op_text(const struct trace *trace, uint32_t index);

#endif
