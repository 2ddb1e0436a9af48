#include "gcspy/sockets.h"

#include "base/text/net_address.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LISTEN_BACKLOG = 8 };

static bool bind_and_listen(int fd, const struct addrinfo *place) {
    int on = 1;
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    return bind(fd, place->ai_addr, place->ai_addrlen) == 0 && listen(fd, LISTEN_BACKLOG) == 0;
}

static int open_first(const struct addrinfo *places, bool listens) {
    for (const struct addrinfo *place = places; place; place = place->ai_next) {
        int fd = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | (listens ? SOCK_NONBLOCK : 0), 0);
        if (fd < 0) continue;
        if (listens ? bind_and_listen(fd, place) : connect(fd, place->ai_addr, place->ai_addrlen) == 0)
            return fd;
        int problem = errno;
        close(fd);
        errno = problem;
    }
    return -1;
}

static int open_socket(const char *text, bool listens, hl_error *error) {
    net_address address;
    struct addrinfo *places = NULL;
    int problem = EINVAL;
    int fd = -1;
    if (!net_address_parse(&address, text)) {
        error_set(error, HL_INVALID, "'%.100s' is not an address such as 3000 or localhost:3000", text);
    } else {
        /* Java takes localhost to be this one. */
        const char *host = listens && strcmp(address.host, "localhost") == 0 ? "127.0.0.1" : address.host;
        int lookup = getaddrinfo(host, address.port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &places);
        problem = EADDRNOTAVAIL;
        if (lookup != 0)
            error_set(error, HL_IO_ERROR, "cannot find the host %s: %s", host, gai_strerror(lookup));
    }
    if (places) {
        fd = open_first(places, listens);
        problem = errno;
        freeaddrinfo(places);
    }
    if (fd < 0) {
        error_set(error, HL_IO_ERROR, "cannot %s %.100s: %s; %s", listens ? "listen on" : "connect to", text,
                  strerror(problem),
                  listens ? "choose another port, or 0 for any free one"
                          : "check that a GCspy server listens there");
        errno = problem;
    }
    return fd;
}

int socket_listen(const char *address, hl_error *error) {
    return open_socket(address, true, error);
}

int socket_dial(const char *address, hl_error *error) {
    return open_socket(address, false, error);
}

/* An IPv4 address is in its IPv6-mapped form. */
typedef struct endpoint {
    struct in6_addr host;
    unsigned port;
} endpoint;

static endpoint endpoint_of(int fd, bool of_peer) {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } address = {.v6 = {0}};
    socklen_t size = sizeof address;
    if (of_peer ? getpeername(fd, &address.any, &size) : getsockname(fd, &address.any, &size))
        return (endpoint){0};
    if (address.any.sa_family == AF_INET6)
        return (endpoint){address.v6.sin6_addr, ntohs(address.v6.sin6_port)};
    endpoint mapped = {.port = ntohs(address.v4.sin_port)};
    mapped.host.s6_addr32[2] = htonl(0xffff);
    mapped.host.s6_addr32[3] = address.v4.sin_addr.s_addr;
    return mapped;
}

static address_text text_of(endpoint end) {
    bool is_v4 = IN6_IS_ADDR_V4MAPPED(&end.host);
    char host[INET6_ADDRSTRLEN] = "";
    inet_ntop(is_v4 ? AF_INET : AF_INET6, end.host.s6_addr + (is_v4 ? 12 : 0), host, sizeof host);
    address_text result;
    snprintf(result.text, sizeof result.text, is_v4 ? "%s:%u" : "[%s]:%u", host, end.port);
    return result;
}

address_text socket_own_address(int fd) {
    return text_of(endpoint_of(fd, false));
}

address_text socket_peer_address(int fd) {
    return text_of(endpoint_of(fd, true));
}

/* As /proc/net prints it: in words of the machine's byte order. */
static address_text table_form(const endpoint *point, bool as_v4) {
    address_text result;
    const uint32_t *words = point->host.s6_addr32;
    if (as_v4) {
        snprintf(result.text, sizeof result.text, "%08X:%04X", words[3], point->port);
    } else {
        snprintf(result.text, sizeof result.text, "%08X%08X%08X%08X:%04X", words[0], words[1], words[2],
                 words[3], point->port);
    }
    return result;
}

/* After the state come the queues, the timer, the retransmits, the user, a timeout and the inode. A socket
 * that its process has closed has no inode, and shows root as its user. */
static bool row_is_trusted(char *after_state) {
    enum { USER = 3, INODE = 5 };
    unsigned long columns[INODE + 1] = {0};
    char *rest = NULL;
    for (int i = 0; i <= INODE; i++) {
        const char *word = strtok_r(i == 0 ? after_state : NULL, " ", &rest);
        if (!word) return false;
        columns[i] = strtoul(word, NULL, 10);
    }
    return columns[INODE] != 0 && (columns[USER] == 0 || columns[USER] == geteuid());
}

static bool table_trusts(const endpoint *peer, const endpoint *own, bool as_v4) {
    char established[192];
    snprintf(established, sizeof established, " %s %s 01 ", table_form(peer, as_v4).text,
             table_form(own, as_v4).text);
    FILE *table = fopen(as_v4 ? "/proc/self/net/tcp" : "/proc/self/net/tcp6", "re");
    if (!table) return false;
    char line[512];
    char *match = NULL;
    while (!match && fgets(line, sizeof line, table)) match = strstr(line, established);
    fclose(table);
    return match && row_is_trusted(match + strlen(established));
}

peer_kind socket_peer_kind(int fd) {
    endpoint peer = endpoint_of(fd, true);
    endpoint own = endpoint_of(fd, false);
    bool is_v4 = IN6_IS_ADDR_V4MAPPED(&peer.host);
    bool is_loopback = is_v4 ? peer.host.s6_addr[12] == IN_LOOPBACKNET : IN6_IS_ADDR_LOOPBACK(&peer.host);
    if (!is_loopback) return peer.port == 0 ? PEER_OTHER_USER : PEER_REMOTE;
    return (is_v4 && table_trusts(&peer, &own, true)) || table_trusts(&peer, &own, false)
               ? PEER_OWN_USER_OR_ROOT
               : PEER_OTHER_USER;
}
