#include "driver/relay.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

static bool is_open(const struct relay *relay) {
    return !relay->held && *relay->shown < RELAY_LIMIT;
}

static void discard(struct relay *relay, size_t length) {
    memmove(relay->kept, relay->kept + length, relay->length - length);
    relay->length -= length;
}

/* stderr has no buffer, so the lines are put together first. */
static void show(struct relay *relay, size_t length) {
    char *indent = xformat("%s| ", relay->name), *text, after = relay->kept[length];
    size_t text_length;
    FILE *out = xmemstream(&text, &text_length);
    relay->kept[length] = '\0';
    put_lines(out, indent, relay->kept);
    relay->kept[length] = after;
    fclose(out);
    progress_clear();
    fwrite(text, 1, text_length, stderr);
    free(text);
    free(indent);
    discard(relay, length);
    *relay->shown += length;
}

static void show_whole_lines(struct relay *relay) {
    size_t end = relay->length;
    while (end > 0 && relay->kept[end - 1] != '\n')
        end--;
    if (end == 0 && relay->length < RELAY_KEPT)
        return;
    show(relay, end ? end : relay->length);
    if (!is_open(relay))
        say("%s has printed over %s; only its last lines before a failure will be shown",
            relay->name, bytes_text(RELAY_LIMIT).text);
}

void relay_add(struct relay *relay, const char *bytes, size_t length) {
    while (length > 0) {
        if (relay->length == RELAY_KEPT) {
            discard(relay, RELAY_KEPT / 2);
            relay->dropped += RELAY_KEPT / 2;
        }
        size_t taken = (size_t)min_u64(length, RELAY_KEPT - relay->length);
        for (size_t i = 0; i < taken; i++)
            relay->kept[relay->length++] = *(bytes[i] ? &bytes[i] : " ");
        bytes += taken;
        length -= taken;
        if (is_open(relay))
            show_whole_lines(relay);
    }
}

void relay_finish(struct relay *relay, bool failed) {
    if (failed && relay->dropped > 0)
        say("%s that %s printed are left out here", bytes_text(relay->dropped).text, relay->name);
    if (relay->length > 0 && (failed || is_open(relay)))
        show(relay, relay->length);
    relay->length = relay->dropped = 0;
}
