#include "base/start.h"

#include <fcntl.h>
#include <signal.h>
#include <stddef.h>
#include <unistd.h>

#include "base/home.h"

/* A file that we open would otherwise take a closed stream's number, and receive its text. The
 * stand-in is open the wrong way round, so using it still fails. */
static void hold_closed_streams(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", (fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
}

static void do_nothing(int number) {
    (void)number;
}

/* A handler, since SIG_IGN would outlast an exec. */
static void survive_file_size_limit(void) {
    struct sigaction action = {.sa_handler = do_nothing, .sa_flags = SA_RESTART}, old;
    if (sigaction(SIGXFSZ, NULL, &old) == 0 && old.sa_handler == SIG_DFL)
        sigaction(SIGXFSZ, &action, NULL);
}

bool program_start(const char *name, const char *argv0, struct error *error) {
    program_name = name;
    hold_closed_streams();
    survive_file_size_limit();
    return home_find(argv0, error);
}
