/* This process's log of calls. Nothing here changes errno. */
#ifndef PRELOAD_RECORD_LOG_H
#define PRELOAD_RECORD_LOG_H

#include <stdbool.h>
#include <stdint.h>

/* Takes the log's lock, and starts the log if this process has none yet. Returns false, with no
 * lock held, if nothing is being recorded. */
bool log_lock(void);

/* Adds a struct call_log_entry, while the lock is held. */
void log_append(uintptr_t address, uint64_t size);

void log_unlock(void);

#endif
