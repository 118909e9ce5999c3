/* The window's HTTP parser, forms and deadlines. tests/cli/ui.sh has its guards. */
#include <arpa/inet.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/check.h"
#include "tests/mutate.h"
#include "web/form.h"
#include "web/guard.h"
#include "web/server.h"

#define TOKEN "0123456789abcdef0123456789abcdef"

static const char REQUEST[] = "POST /run?from=7&token=" TOKEN " HTTP/1.1\r\n"
                              "hOsT: \t localhost:80 \r\n"
                              "Origin:http://localhost:80\n"
                              "Content-Length: 2\r\n"
                              "\r\n{}";

static enum http_status status_of(const char *text) {
    return http_parse(text, strlen(text), &(struct http_request){0});
}

TEST(a_request_is_taken_apart) {
    struct http_request request;
    CHECK_EQ(http_parse(REQUEST, strlen(REQUEST), &request), HTTP_OK);
    CHECK(slice_is(request.method, "POST") && slice_is(request.path, "/run"));
    CHECK(slice_is(request.host, "localhost:80") && slice_is(request.body, "{}"));
    CHECK(slice_is(http_parameter(&request, "from"), "7"));
    CHECK(!http_parameter(&request, "fro").start);
    CHECK(!guard_objection(&(struct guard){TOKEN}, &request));
}

TEST(every_start_of_a_request_waits_for_more) {
    for (size_t length = 0; length < strlen(REQUEST); length++)
        CHECK_EQ(http_parse(REQUEST, length, &(struct http_request){0}), HTTP_INCOMPLETE);
}

TEST(what_could_be_read_in_two_ways_is_refused) {
    static const char *const BAD[] = {
        "GET  / HTTP/1.1\r\n",
        "GET http://localhost/ HTTP/1.1\r\n",
        "GET / HTTP/2\r\n",
        "GET / HTTP/1.1\r\nHost : a\r\n",
        "GET / HTTP/1.1\r\nHost: a\r\n folded: b\r\n",
        "GET / HTTP/1.1\r\nOrigin:\r\norigin: b\r\n",
        "GET / HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 1\r\n",
        "GET / HTTP/1.1\r\nContent-Length: -1\r\n\r\n",
        "GET / HTTP/1.1\r\nContent-Length:\r\n\r\n",
    };
    for (size_t i = 0; i < COUNT_OF(BAD); i++)
        CHECKF(status_of(BAD[i]) == HTTP_BAD_REQUEST, "not refused: %s", BAD[i]);
}

TEST(a_request_at_both_limits_is_taken_and_one_more_byte_is_not) {
    static const char FORMAT[] = "POST / HTTP/1.1\nContent-Length: %0*d\n\n%*s";
    int digits = HTTP_HEAD_LIMIT - (int)strlen("POST / HTTP/1.1\nContent-Length: \n\n");
    for (int head = 0; head < 2; head++) {
        for (int body = HTTP_BODY_LIMIT; body <= HTTP_BODY_LIMIT + 1; body++) {
            char *text = xformat(FORMAT, digits + head, body, body, "");
            CHECK_EQ(status_of(text), head                     ? HTTP_HEAD_TOO_LARGE
                                      : body > HTTP_BODY_LIMIT ? HTTP_BODY_TOO_LARGE
                                                               : HTTP_OK);
            free(text);
        }
    }
}

static bool parse_request(const char *bytes, size_t length) {
    struct http_request request;
    if (http_parse(bytes, length, &request) != HTTP_OK)
        return false;
    const struct slice parts[] = {request.method, request.path,   request.query,
                                  request.host,   request.origin, request.body};
    for (const struct slice *part = parts; part < parts + COUNT_OF(parts); part++)
        CHECK(!part->start ||
              (part->start >= bytes && part->start + part->length <= bytes + length));
    if (!guard_objection(&(struct guard){TOKEN}, &request))
        CHECK(slice_is(http_parameter(&request, "token"), TOKEN) && request.host.length >= 9);
    return true;
}

TEST(damaged_requests_stay_within_their_bytes) {
    fuzz(REQUEST, strlen(REQUEST), 50000, parse_request);
}

static bool parse_form(const char *bytes, size_t length) {
    struct strings options = {0};
    bool ok = form_options(bytes, length, &options, &(struct error){0});
    for (size_t i = 0; i < options.count; i += strcmp(options.items[i], "-l") ? 2 : 1)
        CHECK_CONTAINS("--alloc -f -c --traces -l -d -v --timeout", options.items[i]);
    strings_free(&options);
    return ok;
}

TEST(damaged_forms_give_only_the_windows_own_options) {
    static const char FORM[] =
        "{\"allocators\":[\"mm\",\"tlsf\"],\"trace\":\"--lib\",\"libc\":true,"
        "\"verbose\":\"2\",\"timeout\":\"1.5\"}";
    fuzz(FORM, strlen(FORM), 10000, parse_form);
}

TEST(a_stalled_client_is_dropped_at_its_deadline) {
    struct server server = {.patience = 0.02};
    CHECK(server_open(&server, 0, &(struct error){0}));
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons(server.port),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int client = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(connect(client, (struct sockaddr *)&address, sizeof address) == 0);
    server_turn(&server, -1, 10000);
    CHECK(server.connections[0].fd >= 0);
    server_turn(&server, -1, 40);
    CHECK(server.connections[0].fd < 0);
    CHECK_EQ(read(client, &(char){0}, 1), 0);
    close(client);
    server_close(&server);
}
