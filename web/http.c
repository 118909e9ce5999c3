#include "web/http.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/text.h"

/* ---- Slices ---- */

bool slice_is(struct slice slice, const char *text) {
    return slice.start && slice.length == strlen(text) && !memcmp(slice.start, text, slice.length);
}

static bool is_named(struct slice slice, const char *name) {
    return slice.start && slice.length == strlen(name) &&
           strncasecmp(slice.start, name, slice.length) == 0;
}

/* Takes what comes before the separator off the front. If there is none, *rest is left absent. */
static struct slice cut(struct slice *rest, char separator) {
    struct slice all = *rest;
    const char *found = all.start ? memchr(all.start, separator, all.length) : NULL;
    size_t length = found ? (size_t)(found - all.start) : all.length;
    *rest = found ? (struct slice){found + 1, all.length - length - 1} : (struct slice){0};
    return (struct slice){all.start, length};
}

static struct slice trim(struct slice slice) {
    while (slice.length > 0 && is_blank(*slice.start))
        slice.start++, slice.length--;
    while (slice.length > 0 && is_blank(slice.start[slice.length - 1]))
        slice.length--;
    return slice;
}

static bool is_word(struct slice slice) {
    for (size_t i = 0; i < slice.length; i++)
        if (slice.start[i] <= ' ' || slice.start[i] > '~')
            return false;
    return slice.length > 0;
}

/* ---- Requests ---- */

/* An absent line means that its end has not come yet. */
static struct slice cut_line(struct slice *rest) {
    struct slice line = cut(rest, '\n');
    if (!rest->start)
        return (struct slice){0};
    line.length -= line.length > 0 && line.start[line.length - 1] == '\r';
    return line;
}

static enum http_status take_request_line(struct slice line, struct http_request *request) {
    request->method = cut(&line, ' ');
    request->query = cut(&line, ' ');
    bool ok = (slice_is(line, "HTTP/1.1") || slice_is(line, "HTTP/1.0")) &&
              is_word(request->method) && request->query.start && is_word(request->query) &&
              *request->query.start == '/';
    request->path = cut(&request->query, '?');
    return ok ? HTTP_OK : HTTP_BAD_REQUEST;
}

/* A header that a guard reads may come only once. */
static enum http_status take_header(struct slice line, struct http_request *request,
                                    struct slice *content_length) {
    struct slice name = cut(&line, ':'), unread = {0};
    struct slice *value = is_named(name, "Host")             ? &request->host
                          : is_named(name, "Origin")         ? &request->origin
                          : is_named(name, "Content-Length") ? content_length
                                                             : &unread;
    if (!is_word(name) || !line.start || value->start)
        return HTTP_BAD_REQUEST;
    *value = trim(line);
    return is_named(name, "Transfer-Encoding") ? HTTP_NOT_IMPLEMENTED : HTTP_OK;
}

static enum http_status take_body(struct slice rest, struct slice digits, struct slice *body) {
    size_t length = 0;
    for (size_t i = 0; i < digits.length; i++) {
        if (digits.start[i] < '0' || digits.start[i] > '9')
            return HTTP_BAD_REQUEST;
        if ((length = 10 * length + (size_t)(digits.start[i] - '0')) > HTTP_BODY_LIMIT)
            return HTTP_BODY_TOO_LARGE;
    }
    if (digits.start && digits.length == 0)
        return HTTP_BAD_REQUEST;
    if (length > rest.length)
        return HTTP_INCOMPLETE;
    *body = (struct slice){rest.start, length};
    return HTTP_OK;
}

enum http_status http_parse(const char *bytes, size_t length, struct http_request *request) {
    *request = (struct http_request){0};
    struct slice rest = {bytes, length}, content_length = {0};
    for (enum http_status status = HTTP_OK;;) {
        struct slice line = cut_line(&rest);
        if (status != HTTP_OK)
            return status;
        if (line.start ? length - rest.length > HTTP_HEAD_LIMIT : length >= HTTP_HEAD_LIMIT)
            return HTTP_HEAD_TOO_LARGE;
        if (!line.start)
            return HTTP_INCOMPLETE;
        if (line.start == bytes)
            status = take_request_line(line, request);
        else if (line.length > 0)
            status = take_header(line, request, &content_length);
        else
            return take_body(rest, content_length, &request->body);
    }
}

struct slice http_parameter(const struct http_request *request, const char *name) {
    for (struct slice rest = request->query; rest.start;) {
        struct slice value = cut(&rest, '&');
        if (slice_is(cut(&value, '='), name))
            return value;
    }
    return (struct slice){0};
}

/* ---- Responses ---- */

struct http_response http_text(enum http_status status, const char *text) {
    return (struct http_response){status, "text/plain; charset=utf-8", xstrdup(text), strlen(text),
                                  ""};
}

char *http_format(struct http_response response, size_t *length) {
    char *bytes;
    FILE *out = xmemstream(&bytes, length);
    fprintf(out,
            "HTTP/1.1 %d %s\r\n"
            "Content-Type: %s\r\n"
            "Content-Length: %zu\r\n"
            "Connection: close\r\n"
            "Cache-Control: no-store\r\n"
            "Referrer-Policy: same-origin\r\n"
            "X-Content-Type-Options: nosniff\r\n"
            "%s\r\n",
            (int)response.status, response.status == HTTP_OK ? "OK" : "Refused", response.type,
            response.length, response.headers);
    fwrite(response.body, 1, response.length, out);
    fclose(out);
    free(response.body);
    return bytes;
}
