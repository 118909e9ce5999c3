/* The window's controls, and the mdriver options that they stand for. */
#ifndef WEB_FORM_H
#define WEB_FORM_H

#include "base/json_write.h"
#include "base/memory.h"

/* Adds the options for a JSON object such as {"allocators": ["mm"], "debug": "2", "libc": true},
 * which has a member for each box that is checked. No value can become an option of its own. */
bool form_options(const char *json, size_t length, struct strings *options, struct error *error);

/* What the page offers: allocators, and the shipped traces. */
void form_put_choices(struct json_writer *json);

#endif
