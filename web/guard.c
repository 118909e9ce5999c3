#include "web/guard.h"

#include <stdio.h>
#include <string.h>

bool guard_start(struct guard *guard, struct error *error) {
    unsigned char bytes[TOKEN_LENGTH / 2];
    FILE *random = fopen("/dev/urandom", "rb");
    bool ok =
        (random && fread(bytes, sizeof bytes, 1, random) == 1) || fail_errno(error, "/dev/urandom");
    if (random)
        fclose(random);
    for (size_t i = 0; ok && i < sizeof bytes; i++)
        snprintf(guard->token + 2 * i, 3, "%02x", bytes[i]);
    return ok;
}

/* It takes as long wherever the first difference is. */
static bool has_token(const struct guard *guard, const struct http_request *request) {
    struct slice token = http_parameter(request, "token");
    if (token.length != TOKEN_LENGTH)
        return false;
    volatile int differences = 0;
    for (size_t i = 0; i < TOKEN_LENGTH; i++)
        differences |= token.start[i] ^ guard->token[i];
    return differences == 0;
}

/* Any port will do, since `ssh -L` may have changed it. */
static bool is_loopback(struct slice host) {
    struct slice name = host;
    while (name.length > 0 && name.start[name.length - 1] >= '0' &&
           name.start[name.length - 1] <= '9')
        name.length--;
    return slice_is(name, "127.0.0.1:") || slice_is(name, "localhost:") ||
           slice_is(host, "127.0.0.1") || slice_is(host, "localhost");
}

/* Browsers send an Origin with every POST, and with no GET of the page's own. */
static bool is_from_own_page(const struct http_request *request) {
    static const char SCHEME[] = "http://";
    struct slice origin = request->origin, host = request->host;
    if (!origin.start)
        return slice_is(request->method, "GET");
    return origin.length == strlen(SCHEME) + host.length &&
           memcmp(origin.start, SCHEME, strlen(SCHEME)) == 0 &&
           memcmp(origin.start + strlen(SCHEME), host.start, host.length) == 0;
}

const char *guard_objection(const struct guard *guard, const struct http_request *request) {
    if (!is_loopback(request->host))
        return "The Host must be 127.0.0.1 or localhost.\n";
    if (!is_from_own_page(request))
        return "The Origin must be this window.\n";
    if (!has_token(guard, request))
        return "The token is wrong. Open the whole address that mlab ui printed.\n";
    return NULL;
}
