#include "report/html/pictures.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/text.h"
#include "clock.h"
#include "report/html/scenes.h"
#include "report/html/sketch.h"
#include "report/html/writes.h"

/* A picture's keys and small numbers take no more than this. */
enum { FRAME = 400 };

/* The shares of the budget for stores, and for a sketch of every heap should it need one. */
enum { WRITES_SHARE = 10, SKETCH_SHARE = 4 };

/* For one replay that looks for stores, and for all of those that show no failure. */
static const double SECONDS_A_REPLAY = 2, SECONDS_FOR_WRITES = 3;

/* How long pictures may take after a timeout, so that what had finished can be seen. */
static const double GRACE_SECONDS = 1;

struct album {
    struct json_writer *json;
    const struct results *results;
    size_t room, writes_room; /* characters */
    size_t sketch_room;       /* kept back for each scene that is left */
    size_t scenes_left;
    uint32_t *ops_sent; /* by trace: its pictures share its ops */
    double deadline, writes_seconds;
};

static void spend(size_t *room, size_t amount) {
    *room -= (size_t)min_u64(*room, amount);
}

static void put_packed(struct album *album, const char *key, const struct packed *packed) {
    json_put_string(album->json, key, packed->text ? packed->text : "");
}

static void put_index(struct json_writer *json, const char *key, size_t index) {
    if (index != NO_INDEX)
        json_put_count(json, key, index);
}

/* ---- Block by block ---- */

/* However many scenes are left, one that matters more shares what remains with only so many. */
static size_t most_rivals(const struct scene *scene) {
    if (scene_shows_cause(scene))
        return 8;
    return scene->run->subject->kind == SUBJECT_FILE ? 32 : SIZE_MAX;
}

static void put_writes(struct album *album, const struct scene *scene,
                       const struct recording *recording, struct settings settings) {
    struct subject *subject = scene->run->subject;
    struct error ignored;
    bool urgent = scene_shows_cause(scene);
    if ((!urgent && album->writes_seconds <= 0) ||
        !subject_module(subject, BUILD_COUNTED, &ignored))
        return;
    double start = clock_now();
    settings.deadline =
        fmin(start + SECONDS_A_REPLAY, album->deadline > 0 ? album->deadline : INFINITY);
    size_t room = album->writes_room / (size_t)min_u64(album->scenes_left, most_rivals(scene));
    struct writes writes = writes_record(subject, recording, &settings, room, scene->failure);
    json_put_count(album->json, "writes_from", writes.first);
    put_packed(album, "writes", &writes.packed);
    spend(&album->writes_room, writes.packed.length);
    album->writes_seconds -= clock_now() - start;
    free(writes.packed.text);
}

/* Returns false if there is no room. */
static bool put_blocks(struct album *album, const struct scene *scene,
                       const struct recording *recording) {
    size_t room = album->room;
    spend(&room, (album->scenes_left - 1) * album->sketch_room);
    uint32_t unshared = 0;
    uint32_t *sent =
        scene->trace_index == NO_INDEX ? &unshared : &album->ops_sent[scene->trace_index];
    struct trace head = *scene->trace;
    head.op_count = *sent < scene_ops(scene) ? scene_ops(scene) : 0;
    if (head.op_count > room)
        return false;
    struct packed ops = pack_ops(&head), places = pack_places(recording),
                  growths = pack_growths(recording);
    size_t length = ops.length + places.length + growths.length;
    if (length <= room) {
        put_packed(album, "ops", &ops);
        put_packed(album, "places", &places);
        put_packed(album, "growths", &growths);
        spend(&album->room, length);
        *sent = (uint32_t)max_u64(*sent, head.op_count);
    }
    free(ops.text);
    free(places.text);
    free(growths.text);
    return length <= room;
}

/* ---- In outline ---- */

static void put_sketch(struct album *album, const struct recording *recording) {
    struct sketch sketch = sketch_make(recording, album->room / album->scenes_left);
    json_put_count(album->json, "columns", sketch.columns);
    json_put_count(album->json, "row_bytes", sketch.row_bytes);
    json_put_count(album->json, "steps", SKETCH_STEPS);
    put_packed(album, "cells", &sketch.cells);
    put_packed(album, "accounts", &sketch.accounts);
    spend(&album->room, sketch.cells.length + sketch.accounts.length);
    sketch_free(&sketch);
}

/* ---- Scenes ---- */

static void put_mark(struct json_writer *json, struct extent extent) {
    if (extent.size == 0 || extent.size > RECORDING_LIMIT ||
        (uint64_t)extent.offset > RECORDING_LIMIT)
        return;
    json_begin_object(json, NULL);
    json_put_integer(json, "offset", extent.offset);
    json_put_count(json, "size", extent.size);
    json_end_object(json);
}

/* The verdict is of the whole trace, and in a library's own addresses. */
static void put_fault(struct json_writer *json, const struct scene *scene) {
    const struct outcome *outcome = &scene->failure->outcome;
    bool whole = scene->shrunk.count == 0, later = outcome->progress.pass != PASS_FIRST;
    json_put_bool(json, "shrunk", !whole);
    json_put_bool(json, "later_pass", later);
    json_begin_array(json, "marks");
    if (whole && !later && subject_has_heap(scene->run->subject)) {
        put_mark(json, outcome->verdict.block);
        put_mark(json, outcome->verdict.other);
    }
    json_end_array(json);
}

static void put_heap(struct album *album, const struct scene *scene) {
    struct settings settings =
        scene->failure ? scene->failure->settings : *album->results->settings;
    settings.level = (unsigned)min_u64(settings.level, 1);
    settings.deadline = album->deadline;
    struct trace head = *scene->trace;
    bool hangs = scene->failure && scene->failure->kind == FAIL_TIMEOUT;
    head.op_count = scene_ops(scene) - hangs;
    struct recording recording;
    struct error error;
    if (!recording_make(scene->run->subject, &head, &settings, &recording, &error)) {
        json_put_string(album->json, "why_not", error.text);
    } else {
        json_put_count(album->json, "done", recording.done);
        json_put_count(album->json, "heap", recording.heap);
        json_put_bool(album->json, "of_pages", recording.of_pages);
        if (put_blocks(album, scene, &recording))
            put_writes(album, scene, &recording, settings);
        else if (recording.done > 0)
            put_sketch(album, &recording);
    }
    recording_free(&recording);
}

static void put_picture(struct album *album, const struct scene *scene) {
    json_begin_object(album->json, NULL);
    put_index(album->json, "run", (size_t)(scene->run - album->results->runs));
    put_index(album->json, "trace", scene->trace_index);
    put_index(album->json, "failure", scene->failure_index);
    json_put_count(album->json, "op_count", scene_ops(scene));
    if (scene->failure)
        put_fault(album->json, scene);
    put_heap(album, scene);
    json_end_object(album->json);
    spend(&album->room, FRAME);
}

static double deadline_for(const struct settings *settings) {
    return settings->deadline > 0 ? fmax(settings->deadline, clock_now() + GRACE_SECONDS) : 0;
}

void put_pictures(struct json_writer *json, const char *key, const struct results *results,
                  size_t budget) {
    struct scenes scenes = scenes_list(results);
    struct album album = {.json = json,
                          .results = results,
                          .room = budget - budget / WRITES_SHARE,
                          .writes_room = budget / WRITES_SHARE,
                          .ops_sent = xcalloc(results->suite->count, sizeof(uint32_t)),
                          .deadline = deadline_for(results->settings),
                          .writes_seconds = SECONDS_FOR_WRITES};
    size_t count = (size_t)min_u64(scenes.count, album.room / (FRAME + SMALLEST_SKETCH));
    uint64_t share = budget / SKETCH_SHARE / max_u64(count, 1);
    album.sketch_room = FRAME + (size_t)min_u64(max_u64(share, SMALLEST_SKETCH), LARGEST_SKETCH);
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++) {
        progress_show("drawing heap %zu of %zu", i + 1, count);
        album.scenes_left = count - i;
        put_picture(&album, &scenes.items[i]);
    }
    progress_clear();
    json_end_array(json);
    free(album.ops_sent);
    scenes_free(&scenes);
}
