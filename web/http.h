/* The little of HTTP/1.1 (RFC 9112) that the window needs: one request to a connection. */
#ifndef WEB_HTTP_H
#define WEB_HTTP_H

#include <stdbool.h>
#include <stddef.h>

enum { HTTP_HEAD_LIMIT = 32 << 10, HTTP_BODY_LIMIT = 32 << 10 };

enum http_status {
    HTTP_INCOMPLETE = 0,
    HTTP_OK = 200,
    HTTP_BAD_REQUEST = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_WRONG_METHOD = 405,
    HTTP_CONFLICT = 409,
    HTTP_BODY_TOO_LARGE = 413,
    HTTP_HEAD_TOO_LARGE = 431,
    HTTP_SERVER_ERROR = 500,
    HTTP_NOT_IMPLEMENTED = 501,
};

/* Part of a request's bytes. `start` is NULL if it is absent. */
struct slice {
    const char *start;
    size_t length;
};

bool slice_is(struct slice slice, const char *text);

struct http_request {
    struct slice method, path, query, host, origin, body;
};

/* Returns HTTP_OK for a whole request, HTTP_INCOMPLETE if more bytes could make it one, and
 * otherwise the status to refuse it with. */
enum http_status http_parse(const char *bytes, size_t length, struct http_request *request);

/* The value of NAME=VALUE in the query, as it was sent. */
struct slice http_parameter(const struct http_request *request, const char *name);

struct http_response {
    enum http_status status;
    const char *type;
    char *body; /* to be freed */
    size_t length;
    char headers[256]; /* more of them, each with its CRLF */
};

struct http_response http_text(enum http_status status, const char *text);

/* The bytes to send, to be freed. It frees the response's body. */
char *http_format(struct http_response response, size_t *length);

#endif
