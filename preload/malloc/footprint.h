/* The memory that the library holds, in use or not, and a ceiling for it. Free memory in one place
 * is no help to another: a zone's to a mapping, or one thread's to the next. So before the
 * footprint rises to a new height, what lies idle elsewhere goes back to the system. */
#ifndef PRELOAD_MALLOC_FOOTPRINT_H
#define PRELOAD_MALLOC_FOOTPRINT_H

#include "preload/malloc/system.h"

void footprint_add(size_t bytes);
void footprint_subtract(size_t bytes);

bool footprint_is_over_ceiling(void);

/* Trims what lies idle, and raises the ceiling. No lock may be held. */
void footprint_restrain(void);

#endif
