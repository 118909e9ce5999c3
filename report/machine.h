/* The machine that a result was measured on. */
#ifndef REPORT_MACHINE_H
#define REPORT_MACHINE_H

#include "base/json_write.h"

/* An object of cpu, architecture, l1d, l1i, l2, l3, compiler and libc. What the system does not
 * tell is null: the CPU and its caches come from Linux's /proc and /sys. */
void put_machine_json(struct json_writer *json, const char *key);

#endif
