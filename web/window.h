/* The window: a local page that runs mdriver. web/window/ holds its markup and scripts.
 *
 *   GET  /                 the page
 *   GET  /choices          allocators and traces, as JSON
 *   GET  /help             mdriver --help
 *   POST /command          the command line for a form (form.h)
 *   POST /run              starts that command, unless one is running
 *   POST /stop
 *   GET  /output?from=N    the latest run's output from byte N on; its state is in headers
 *   GET  /report           the latest run's report
 *
 * Each takes ?token=, and guard.h has the other conditions. */
#ifndef WEB_WINDOW_H
#define WEB_WINDOW_H

#include "web/guard.h"
#include "web/server.h"
#include "web/task.h"

struct window {
    struct server server;
    struct guard guard;
    struct task task;
    unsigned runs;   /* started so far */
    char *mdriver;   /* as a user would type it */
    char *report;    /* the path that each run writes */
    char *temporary; /* TMPDIR=..., so that what a killed run leaves goes when we do */
};

bool window_open(struct window *window, uint16_t port, struct error *error);

/* For a window that will not be served after all. */
void window_close(struct window *window);

/* Until a signal ends the program. */
_Noreturn void window_serve(struct window *window);

#endif
