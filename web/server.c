#include "web/server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/memory.h"
#include "clock.h"

enum { REQUEST_LIMIT = HTTP_HEAD_LIMIT + HTTP_BODY_LIMIT };

static bool prepare(int fd) {
    return fd >= 0 && fcntl(fd, F_SETFD, FD_CLOEXEC) == 0 && fcntl(fd, F_SETFL, O_NONBLOCK) == 0;
}

bool server_open(struct server *server, uint16_t port, struct error *error) {
    for (size_t i = 0; i < MOST_CONNECTIONS; i++)
        server->connections[i] = (struct connection){.fd = -1};
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    int fd = server->listener = socket(AF_INET, SOCK_STREAM, 0);
    if (!prepare(fd) || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(fd, (struct sockaddr *)&address, length) != 0 || listen(fd, SOMAXCONN) != 0 ||
        getsockname(fd, (struct sockaddr *)&address, &length) != 0) {
        error_set(error, "cannot listen on port %u: %s", (unsigned)port, strerror(errno));
        server_close(server);
        return false;
    }
    server->port = ntohs(address.sin_port);
    return true;
}

static void hang_up(struct connection *connection) {
    if (connection->fd >= 0)
        close(connection->fd);
    free(connection->bytes);
    *connection = (struct connection){.fd = -1};
}

void server_close(struct server *server) {
    for (size_t i = 0; i < MOST_CONNECTIONS; i++)
        hang_up(&server->connections[i]);
    if (server->listener >= 0)
        close(server->listener);
}

/* ---- One connection. Each stage returns whether to keep it. ---- */

static bool is_alive(ssize_t moved) {
    return moved > 0 || (moved < 0 && (errno == EAGAIN || errno == EINTR));
}

static bool read_request(struct server *server, struct connection *connection) {
    ssize_t got = read(connection->fd, connection->bytes + connection->length,
                       REQUEST_LIMIT - connection->length);
    if (got <= 0)
        return is_alive(got);
    connection->length += (size_t)got;
    struct http_request request;
    enum http_status status = http_parse(connection->bytes, connection->length, &request);
    if (status == HTTP_INCOMPLETE)
        return true;
    struct http_response response = status == HTTP_OK ? server->answer(server->context, &request)
                                                      : http_text(status, "A bad request.\n");
    free(connection->bytes);
    connection->bytes = http_format(response, &connection->length);
    connection->stage = WRITING;
    connection->deadline = clock_now() + server->patience;
    return true;
}

static bool write_response(const struct server *server, struct connection *connection) {
    ssize_t sent = send(connection->fd, connection->bytes + connection->sent,
                        connection->length - connection->sent, MSG_NOSIGNAL);
    if (sent <= 0)
        return is_alive(sent);
    connection->deadline = clock_now() + server->patience;
    if ((connection->sent += (size_t)sent) == connection->length) {
        shutdown(connection->fd, SHUT_WR);
        connection->stage = CLOSING;
    }
    return true;
}

/* To close with bytes unread would reset the connection, and the client could lose the response. */
static bool await_close(const struct connection *connection) {
    char unread[4096];
    return is_alive(read(connection->fd, unread, sizeof unread));
}

static bool serve(struct server *server, struct connection *connection) {
    if (connection->stage == READING)
        return read_request(server, connection);
    return connection->stage == WRITING ? write_response(server, connection)
                                        : await_close(connection);
}

/* ---- All of them ---- */

/* A free place has no deadline, so it comes first. */
static struct connection *make_room(struct server *server) {
    struct connection *oldest = server->connections;
    for (size_t i = 1; i < MOST_CONNECTIONS; i++)
        if (server->connections[i].deadline < oldest->deadline)
            oldest = &server->connections[i];
    hang_up(oldest);
    return oldest;
}

static void admit(struct server *server) {
    int fd = accept(server->listener, NULL, NULL);
    if (prepare(fd))
        *make_room(server) = (struct connection){.fd = fd,
                                                 .bytes = xresize(NULL, REQUEST_LIMIT, 1),
                                                 .deadline = clock_now() + server->patience};
    else if (fd >= 0)
        close(fd);
}

void server_turn(struct server *server, int other_fd, int milliseconds) {
    struct pollfd fds[MOST_CONNECTIONS + 2] = {[MOST_CONNECTIONS] = {server->listener, POLLIN, 0},
                                               {other_fd, POLLIN, 0}};
    for (size_t i = 0; i < MOST_CONNECTIONS; i++) {
        const struct connection *connection = &server->connections[i];
        fds[i] =
            (struct pollfd){connection->fd, connection->stage == WRITING ? POLLOUT : POLLIN, 0};
    }
    poll(fds, COUNT_OF(fds), milliseconds);
    for (size_t i = 0; i < MOST_CONNECTIONS; i++) {
        struct connection *connection = &server->connections[i];
        if ((fds[i].revents && !serve(server, connection)) || clock_now() > connection->deadline)
            hang_up(connection);
    }
    if (fds[MOST_CONNECTIONS].revents)
        admit(server);
}
