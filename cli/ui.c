/* mlab ui: mdriver in a browser's window. */
#include "base/options.h"
#include "cli/command.h"
#include "web/window.h"

static enum status serve(uint16_t port) {
    struct window window;
    struct error error;
    if (!window_open(&window, port, &error))
        return complain(&error);
    printf("http://127.0.0.1:%u/?token=%s\n", (unsigned)window.server.port, window.guard.token);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        window_close(&window);
        return STATUS_BAD_INPUT; /* nobody could learn the token; main says why */
    }
    say("open that address in a browser, and keep it to yourself. Ctrl-C ends this");
    window_serve(&window);
}

static int run(int argc, char **argv) {
    uint64_t port = 0;
    const struct option_spec options[] = {
        {0, "port", "N", "listen on this port (default: any that is free)", .count = &port,
         .max = UINT16_MAX},
        {0},
    };
    const struct command_line line = {
        .usage = "mlab ui [--port N]",
        .about = "Serves a page on this machine alone that runs mdriver and shows its report, and\n"
                 "prints the page's address. Paths typed there are from the current folder.",
        .examples = "mlab ui\n"
                    "mlab ui --port 8000    # from elsewhere: ssh -L 8000:127.0.0.1:8000 HOST",
        .options = options,
    };
    struct strings operands = {0};
    int status;
    if (options_parse(&line, argc, argv, &operands, &status))
        status =
            (int)(operands.count > 0 ? usage_error("ui takes no file") : serve((uint16_t)port));
    strings_free(&operands);
    return status;
}

const struct command ui_command = {"run mdriver from a page in the browser", run};
