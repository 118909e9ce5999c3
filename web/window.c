#include "web/window.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/files.h"
#include "base/home.h"
#include "base/number.h"
#include "base/process.h"
#include "base/text.h"
#include "web/form.h"
#include "web/pages.h"

enum { REPORT_LIMIT = 1 << 30, HELP_LIMIT = 1 << 16 };
enum { BUSY_TICK_MILLISECONDS = 50, IDLE_TICK_MILLISECONDS = 1000 };

static const double PATIENCE_SECONDS = 10;

static const char HTML[] = "text/html; charset=utf-8";

/* ---- What can be read ---- */

static struct http_response bytes_of(const char *type, const void *bytes, size_t length) {
    char *body = xcalloc(length, 1);
    if (length > 0)
        memcpy(body, bytes, length);
    return (struct http_response){HTTP_OK, type, body, length, ""};
}

static struct http_response get_page(struct window *window, const struct http_request *request) {
    (void)window, (void)request;
    struct http_response response = bytes_of(HTML, WINDOW_PAGE.bytes, WINDOW_PAGE.length);
    snprintf(response.headers, sizeof response.headers,
             "Content-Security-Policy: default-src 'self' 'unsafe-inline'; img-src data:; "
             "form-action 'none'; frame-ancestors 'none'\r\n");
    return response;
}

static struct http_response get_choices(struct window *window, const struct http_request *request) {
    (void)window, (void)request;
    struct http_response response = {.status = HTTP_OK, .type = "application/json"};
    struct json_writer json = {.out = xmemstream(&response.body, &response.length)};
    form_put_choices(&json);
    fclose(json.out);
    return response;
}

static struct http_response get_help(struct window *window, const struct http_request *request) {
    (void)request;
    struct spawn spawn = {.argv = (char *[]){window->mdriver, (char[]){"--help"}, NULL}};
    struct captured help;
    struct error error;
    if (!process_capture(&spawn, PATIENCE_SECONDS, HELP_LIMIT, &help, &error))
        return http_text(HTTP_SERVER_ERROR, error.text);
    struct http_response response = http_text(HTTP_OK, help.output);
    free(help.output);
    return response;
}

static bool has_report(const struct window *window) {
    return window->task.state == TASK_ENDED && is_file(window->report);
}

static struct http_response get_output(struct window *window, const struct http_request *request) {
    static const char *const STATES[] = {"idle", "running", "ended", "stopped"};
    const struct task *task = &window->task;
    struct slice digits = http_parameter(request, "from");
    char *text = xformat("%.*s", (int)digits.length, digits.start ? digits.start : "");
    uint64_t from = 0;
    bool ok = !digits.start || parse_count(text, &from);
    free(text);
    if (!ok)
        return http_text(HTTP_BAD_REQUEST, "from takes a number of bytes.\n");
    size_t length = task->length - (size_t)min_u64(from, task->length);
    struct http_response response =
        bytes_of("application/octet-stream", length ? task->output + from : NULL, length);
    snprintf(response.headers, sizeof response.headers,
             "Run-Number: %u\r\nRun-State: %s\r\nRun-Status: %d\r\nRun-Report: %s\r\n",
             window->runs, STATES[task->state], task->status, has_report(window) ? "yes" : "no");
    return response;
}

/* The sandbox gives it an origin of its own, from which it can start no run. */
static struct http_response get_report(struct window *window, const struct http_request *request) {
    (void)request;
    if (!has_report(window))
        return http_text(HTTP_NOT_FOUND, "There is no report yet.\n");
    struct http_response response = {
        HTTP_OK, HTML, .headers = "Content-Security-Policy: sandbox allow-scripts\r\n"};
    struct error error;
    response.body = read_file(window->report, REPORT_LIMIT, &response.length, &error);
    return response.body ? response : http_text(HTTP_SERVER_ERROR, error.text);
}

/* ---- Running ---- */

static bool read_command(const struct window *window, const struct http_request *request,
                         struct strings *argv, struct error *error) {
    strings_add(argv, "%s", window->mdriver);
    return form_options(request->body.start, request->body.length, argv, error);
}

static struct http_response command_line(const struct strings *argv) {
    struct http_response response = {.status = HTTP_OK, .type = "text/plain; charset=utf-8"};
    FILE *out = xmemstream(&response.body, &response.length);
    for (size_t i = 0; i < argv->count; i++) {
        put_shell_word(out, argv->items[i]);
        putc(' ', out);
    }
    fputs("--html report.html", out);
    fclose(out);
    return response;
}

static struct http_response post_command(struct window *window,
                                         const struct http_request *request) {
    struct strings argv = {0};
    struct error error;
    bool ok = read_command(window, request, &argv, &error);
    struct http_response response =
        ok ? command_line(&argv) : http_text(HTTP_BAD_REQUEST, error.text);
    strings_free(&argv);
    return response;
}

static struct http_response start_run(struct window *window, struct strings *argv) {
    strings_add(argv, "--html");
    strings_add(argv, "%s", window->report);
    unlink(window->report);
    char *const settings[] = {(char[]){"NO_COLOR=1"}, window->temporary, NULL};
    struct error error;
    if (!task_start(&window->task, argv->items, settings, &error))
        return http_text(HTTP_SERVER_ERROR, error.text);
    window->runs++;
    return http_text(HTTP_OK, "");
}

static struct http_response post_run(struct window *window, const struct http_request *request) {
    if (window->task.state == TASK_RUNNING)
        return http_text(HTTP_CONFLICT, "A run is going on. Stop it first.");
    struct strings argv = {0};
    struct error error;
    bool ok = read_command(window, request, &argv, &error);
    struct http_response response =
        ok ? start_run(window, &argv) : http_text(HTTP_BAD_REQUEST, error.text);
    strings_free(&argv);
    return response;
}

static struct http_response post_stop(struct window *window, const struct http_request *request) {
    (void)request;
    task_stop(&window->task);
    return http_text(HTTP_OK, "");
}

/* ---- Serving ---- */

static const struct route {
    const char *method, *path;
    struct http_response (*answer)(struct window *window, const struct http_request *request);
} ROUTES[] = {
    {"GET", "/", get_page},         {"GET", "/choices", get_choices},
    {"GET", "/help", get_help},     {"GET", "/output", get_output},
    {"GET", "/report", get_report}, {"POST", "/command", post_command},
    {"POST", "/run", post_run},     {"POST", "/stop", post_stop},
};

static struct http_response wrong_method(const struct route *route) {
    struct http_response response = http_text(HTTP_WRONG_METHOD, "That is the wrong method.\n");
    snprintf(response.headers, sizeof response.headers, "Allow: %s\r\n", route->method);
    return response;
}

static struct http_response answer(void *context, const struct http_request *request) {
    struct window *window = context;
    const char *objection = guard_objection(&window->guard, request);
    if (objection)
        return http_text(HTTP_FORBIDDEN, objection);
    for (const struct route *route = ROUTES; route < ROUTES + COUNT_OF(ROUTES); route++)
        if (slice_is(request->path, route->path))
            return slice_is(request->method, route->method) ? route->answer(window, request)
                                                            : wrong_method(route);
    return http_text(HTTP_NOT_FOUND, "There is no such page.\n");
}

static char *mdriver_path(void) {
    char *shown = home_path_shown("mdriver");
    char *path = xformat("%s%s", strchr(shown, '/') ? "" : "./", shown);
    free(shown);
    return path;
}

bool window_open(struct window *window, uint16_t port, struct error *error) {
    *window = (struct window){.server = {answer, window, PATIENCE_SECONDS, .listener = -1}};
    if (!guard_start(&window->guard, error) || !server_open(&window->server, port, error))
        return false;
    if (!(window->report = scratch_path("report.html", error))) {
        server_close(&window->server);
        return false;
    }
    char *folder = path_directory(window->report);
    window->temporary = xformat("TMPDIR=%s", folder);
    window->mdriver = mdriver_path();
    free(folder);
    return true;
}

void window_close(struct window *window) {
    server_close(&window->server);
    free(window->mdriver);
    free(window->report);
    free(window->temporary);
}

void window_serve(struct window *window) {
    for (;;) {
        bool busy = window->task.state == TASK_RUNNING;
        server_turn(&window->server, busy ? window->task.fd : -1,
                    busy ? BUSY_TICK_MILLISECONDS : IDLE_TICK_MILLISECONDS);
        task_tend(&window->task);
    }
}
