/* References on their way from an input to the machines. They pass in batches, so that memory
 * stays fixed, unless they must all be kept for a look ahead or for another run. */
#ifndef MODELS_VM_STREAM_H
#define MODELS_VM_STREAM_H

#include "base/lines.h"
#include "driver/observe.h"
#include "models/vm/vm.h"

enum { VM_MOST_KEPT = 1 << 27 };

struct vm_stream {
    const struct vm_config *config;
    struct vm *machines[VM_POLICIES];
    size_t machine_count;
    bool keep; /* then the machines are not fed */

    vm_reference *items;
    size_t count, capacity;
    uint64_t total, own; /* references so far, and those that an allocator made */
};

/* Adds a reference for each cache line that the bytes lie in. */
bool stream_add(struct vm_stream *stream, uint64_t address, uint64_t size, enum vm_access access,
                struct error *error);

/* Runs the machines on what has been added, and forgets it. */
void stream_flush(struct vm_stream *stream);

/* ---- list.c: addresses, and the output of valgrind's lackey ---- */

struct vm_notation {
    bool hex;   /* numbers are hexadecimal even without 0x */
    bool pages; /* they are page numbers */
};

bool stream_read(struct vm_stream *stream, struct lines *lines, struct vm_notation notation,
                 struct error *error);

/* One address as a list has it, such as "W 0x1234". */
bool vm_parse_address(const char *text, const struct vm_config *config, struct vm_notation notation,
                      uint64_t *address, enum vm_access *access, struct error *error);

/* ---- replay.c: a trace on an allocator ---- */

/* What the traced program is taken to do with its blocks. */
struct vm_program {
    uint64_t base;  /* the address of the heap */
    uint64_t touch; /* it uses at most so many bytes of each */
    uint64_t scans; /* so many times in the trace, it reads all that are live */
    bool payload_only;
};

enum ending stream_replay(struct vm_stream *stream, struct subject *subject,
                          const struct trace *trace, struct vm_program program,
                          struct error *error);

/* Whether the bytes are in the address space. Sign-extended addresses are, and lose the sign. */
bool vm_fit_address(const struct vm_config *config, uint64_t *address, uint64_t size,
                    struct error *error);

#endif
