#include "trace/import/log.h"

#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"

static struct log_process *process_of(struct log *log, uint64_t pid) {
    uint64_t *place = map_at(&log->places, pid);
    if (!*place) {
        PUSH(log->processes, log->process_count,
             (struct log_process){.pid = pid, .addresses.op_limit = log->op_limit});
        *place = log->process_count;
    }
    struct log_process *process = &log->processes[*place - 1];
    process->addresses.trace = &process->trace; /* the array may have moved */
    return process;
}

void log_call(struct log *log, uint64_t pid, uint64_t old, uint64_t size, uint64_t result) {
    if ((old || size || result) &&
        !addresses_call(&process_of(log, pid)->addresses, old, size, result))
        log_lose_call(log, log->lines->number);
}

void log_lose_call(struct log *log, uint64_t line) {
    if (log->damage.calls++ == 0 || line < log->damage.first_line)
        log->damage.first_line = line;
}

void log_free(struct log *log) {
    for (size_t i = 0; i < log->process_count; i++) {
        addresses_finish(&log->processes[i].addresses);
        trace_free(&log->processes[i].trace);
    }
    free(log->processes);
    map_free(&log->places);
}

/* 16 for what is no digit. */
static unsigned digit_value(char c) {
    unsigned decimal = (unsigned)c - '0', letter = ((unsigned)c | 0x20) - 'a';
    return decimal < 10 ? decimal : letter < 6 ? 10 + letter : 16;
}

const char *after_number(const char *text, uint64_t *value) {
    *value = 0;
    if (*text == '(')
        return strncasecmp(text, "(nil)", 5) == 0 ? text + 5 : NULL;
    bool hex = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    const char *first = hex ? text + 2 : text, *c = first;
    uint64_t number = 0, most = hex ? UINT64_MAX / 16 : UINT64_MAX / 10;
    for (unsigned base = hex ? 16 : 10, digit; (digit = digit_value(*c)) < base; c++) {
        if (number > most || number * base > UINT64_MAX - digit)
            return NULL;
        number = number * base + digit;
    }
    *value = number;
    return c > first ? c : NULL;
}
