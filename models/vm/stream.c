#include "models/vm/stream.h"

#include <inttypes.h>

#include "base/number.h"

enum { BATCH = 4096 };

bool vm_fit_address(const struct vm_config *config, uint64_t *address, uint64_t size,
                    struct error *error) {
    uint64_t top = UINT64_MAX >> (64 - config->address_bits);
    if (~*address <= top / 2)
        *address &= top;
    return (*address <= top && size - 1 <= top - *address) ||
           fail(error, "an access at 0x%" PRIx64 " is beyond %" PRIu64 " bits; see --address-bits",
                *address, config->address_bits);
}

void stream_flush(struct vm_stream *stream) {
    for (size_t i = 0; i < stream->machine_count; i++)
        vm_run(stream->machines[i], stream->items, NULL, stream->count);
    stream->count = 0;
}

static bool make_room(struct vm_stream *stream, struct error *error) {
    if (stream->count && !stream->keep) {
        stream_flush(stream);
        return true;
    }
    if (stream->count == VM_MOST_KEPT)
        return fail(error, "a sweep or optimal replacement takes at most %s references",
                    count_text(VM_MOST_KEPT).text);
    stream->capacity = stream->capacity ? 2 * stream->capacity : BATCH;
    stream->items = xresize(stream->items, stream->capacity, sizeof *stream->items);
    return true;
}

bool stream_add(struct vm_stream *stream, uint64_t address, uint64_t size, enum vm_access access,
                struct error *error) {
    if (size == 0)
        return true;
    if (!vm_fit_address(stream->config, &address, size, error))
        return false;
    unsigned bits = stream->config->line_bits;
    for (uint64_t line = address >> bits; line <= (address + size - 1) >> bits; line++) {
        if (stream->count == stream->capacity && !make_room(stream, error))
            return false;
        stream->items[stream->count++] = vm_refer(line << bits, access);
        stream->total++;
    }
    return true;
}
