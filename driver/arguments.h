/* mdriver's command line, and the session that it asks for. */
#ifndef DRIVER_ARGUMENTS_H
#define DRIVER_ARGUMENTS_H

#include "driver/course.h"
#include "driver/result.h"
#include "report/report.h"

struct arguments {
    struct subjects subjects;
    struct suite suite;
    struct course course;
    struct settings settings; /* it points at the course */
    struct presentation presentation;
    bool debugging;
    uint64_t debug_op;
};

/* Reads the traces and the course too. Returns false when mdriver should end at once with
 * *status, because help or an error has been printed. Either way the arguments are to be freed. */
bool arguments_read(int argc, char **argv, struct arguments *out, int *status);
void arguments_free(struct arguments *arguments);

#endif
