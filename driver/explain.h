/* Puts a worker's verdict into plain words. */
#ifndef DRIVER_EXPLAIN_H
#define DRIVER_EXPLAIN_H

#include "driver/result.h"

/* The failure that a trial has ended in. */
struct failure *failure_of(const struct trial *trial, const struct settings *settings);

/* One that no trial found. It takes over the message. */
struct failure *failure_saying(enum failure_kind kind, char *message);

const char *rule_name(enum rule rule);

#endif
