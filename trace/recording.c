#include "trace/recording.h"

#include <stdlib.h>
#include <string.h>

#include "base/cleanup.h"
#include "base/files.h"
#include "base/home.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/preload.h"
#include "trace/call_log.h"

enum { ENTRIES_AT_ONCE = 4096 };

/* Opens a log at its first entry. A process killed as it started leaves one with no header. */
static FILE *open_log(const char *path, struct call_log_header *header) {
    FILE *file = fopen(path, "rb");
    if (!file || fread(header, sizeof *header, 1, file) == 1)
        return file;
    fclose(file);
    return NULL;
}

static void add_process(struct recording *recording, const char *log) {
    struct call_log_header header;
    FILE *file = open_log(log, &header);
    if (!file)
        return;
    fclose(file);
    recording->entered = true;
    if (header.entries == 0)
        return;
    char *program = xformat("%.*s", (int)sizeof header.program, header.program);
    PUSH(recording->processes, recording->count,
         (struct recorded_process){program, xstrdup(log), header.entries, header.stopped_by});
}

static bool list_processes(const char *folder, struct recording *recording, struct error *error) {
    struct strings names = {0};
    bool ok = list_directory(folder, &names, error);
    for (size_t i = 0; i < names.count; i++) {
        char *log = path_join(folder, names.items[i]);
        add_process(recording, log);
        free(log);
    }
    strings_free(&names);
    return ok;
}

static bool run_command(char *const *argv, const char *library, const char *folder,
                        int *wait_status, struct error *error) {
    char *settings[] = {preload_setting(library, error), xformat(CALL_LOG_FOLDER "=%s", folder),
                        NULL};
    bool ok = settings[0] && preload_run(argv, settings, wait_status, error);
    free(settings[0]);
    free(settings[1]);
    return ok;
}

bool recording_make(char *const *argv, struct recording *recording, struct error *error) {
    *recording = (struct recording){0};
    char *library = home_path("build/librecord.so"), *folder = NULL;
    bool ok = (is_file(library) ||
               fail(error, "the recorder, %s, is missing: make builds it on Linux", library)) &&
              preload_check(library, argv[0], error) && (folder = scratch_path("logs", error)) &&
              make_directories(folder, error) &&
              run_command(argv, library, folder, &recording->wait_status, error) &&
              list_processes(folder, recording, error);
    free(library);
    free(folder);
    return ok;
}

const struct recorded_process *recording_busiest(const struct recording *recording,
                                                 const char *program) {
    const struct recorded_process *best = NULL;
    for (size_t i = 0; i < recording->count; i++) {
        const struct recorded_process *process = &recording->processes[i];
        bool wanted = !program || strcmp(process->program, program) == 0;
        if (wanted && (!best || process->entries > best->entries))
            best = process;
    }
    return best;
}

/* `old` carries the first half of a realloc to its second. */
static bool replay_entry(struct call_log_entry entry, uint64_t *old, struct addresses *addresses) {
    uint64_t resized = *old;
    *old = entry.size == CALL_REALLOC ? entry.address : 0;
    if (entry.size == CALL_FREE)
        return addresses_call(addresses, entry.address, 0, 0);
    return *old || addresses_call(addresses, resized, entry.size, entry.address);
}

static bool replay_entries(FILE *file, uint64_t left, struct addresses *addresses) {
    struct call_log_entry entries[ENTRIES_AT_ONCE];
    uint64_t old = 0;
    for (size_t count; left > 0; left -= count) {
        count = (size_t)min_u64(left, ENTRIES_AT_ONCE);
        if (fread(entries, sizeof *entries, count, file) != count)
            return false;
        for (size_t i = 0; i < count; i++)
            if (!replay_entry(entries[i], &old, addresses))
                return false;
    }
    return true;
}

bool recording_replay(const struct recorded_process *process, struct addresses *addresses,
                      struct error *error) {
    struct call_log_header header;
    FILE *file = open_log(process->log, &header);
    bool ok = file && replay_entries(file, process->entries, addresses);
    if (file)
        fclose(file);
    return ok || fail(error, "the log of %s was removed or overwritten", process->program);
}

void recording_free(struct recording *recording) {
    for (size_t i = 0; i < recording->count; i++) {
        free(recording->processes[i].program);
        free(recording->processes[i].log);
    }
    free(recording->processes);
    *recording = (struct recording){0};
}
