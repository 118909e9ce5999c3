/* Students hand in mm.c alone, often without a header that only their logging needs. */
#ifndef DRIVER_MODULE_STAND_IN_H
#define DRIVER_MODULE_STAND_IN_H

/* Writes a stand-in for each "header" that the text includes, where the compiler looks last. */
void make_stand_ins(const char *directory, const char *text);

#endif
