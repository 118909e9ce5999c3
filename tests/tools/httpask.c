/* httpask PORT [STALLED]: sends standard input to that port of 127.0.0.1, and prints the answer.
 * It first opens STALLED connections that send half a request and then wait. */
#include <arpa/inet.h>
#include <netinet/in.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/files.h"
#include "base/number.h"

static int connect_to(uint16_t port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    if (fd >= 0 && connect(fd, (struct sockaddr *)&address, sizeof address) == 0)
        return fd;
    perror("httpask");
    _exit(STATUS_FAILED);
}

static void copy(int from, int to) {
    char bytes[1 << 14];
    for (ssize_t got; (got = read(from, bytes, sizeof bytes)) > 0;)
        if (!write_all(to, bytes, (size_t)got))
            return;
}

int main(int argc, char **argv) {
    uint64_t port, stalled = 0;
    if (argc < 2 || !parse_count(argv[1], &port) || (argc > 2 && !parse_count(argv[2], &stalled)))
        return STATUS_BAD_INPUT;
    signal(SIGPIPE, SIG_IGN);
    while (stalled-- > 0)
        write_all(connect_to((uint16_t)port), "GET / HT", 8);
    int fd = connect_to((uint16_t)port);
    copy(STDIN_FILENO, fd);
    shutdown(fd, SHUT_WR);
    copy(fd, STDOUT_FILENO);
    return STATUS_OK;
}
