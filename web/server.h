/* Serves HTTP on loopback from one thread. No client can hold it up: nothing blocks, a connection
 * has a deadline, and when every place is taken the oldest gives way. */
#ifndef WEB_SERVER_H
#define WEB_SERVER_H

#include <stdint.h>

#include "base/error.h"
#include "web/http.h"

enum { MOST_CONNECTIONS = 64 };

struct connection {
    int fd; /* -1 in a free place */
    enum { READING, WRITING, CLOSING } stage;
    char *bytes; /* the request so far, and then the response */
    size_t length, sent;
    double deadline;
};

struct server {
    /* Set by the caller. */
    struct http_response (*answer)(void *context, const struct http_request *request);
    void *context;
    double patience; /* the seconds that a request, or any piece of a response, may take */

    int listener;
    uint16_t port;
    struct connection connections[MOST_CONNECTIONS];
};

/* Listens on 127.0.0.1. Port 0 takes any that is free. */
bool server_open(struct server *server, uint16_t port, struct error *error);

/* Waits until a client or `other_fd` (if not -1) is ready, or for so long, and serves the clients.
 */
void server_turn(struct server *server, int other_fd, int milliseconds);

void server_close(struct server *server);

#endif
