/* The server's thread: it accepts a client, reads its requests and writes its outbox, and never blocks on it.
 */
#include "base/os/clock.h"
#include "gcspy/server.h"
#include "gcspy/updates.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    READ_BYTES = 4096,
    POLL_MS = 100,
    CLOSING_MS = 1000,
    SOCKET_BUFFER_BYTES = 128 << 10,
    KEEPALIVE_SECONDS = 5
};

typedef struct connection {
    hl_gcspy *server;
    int fd;
    bool may_pause;
    buffer inbox;
    bool is_leaving; /* SHUTDOWN is in the outbox */
    bool is_done;
    const char *complaint;  /* why it is dropped */
    uint64_t reading_since; /* for a hello or a begun message; otherwise 0 */
    uint64_t writing_since; /* without progress; otherwise 0 */
    uint64_t closing_since;
} connection;

static uint64_t now_ms(void) {
    return monotonic_ns() / MILLISECOND;
}

static void drop(connection *link, const char *complaint) {
    link->is_done = true;
    if (!link->is_leaving) link->complaint = complaint;
}

static void take_message(connection *link, cursor body) {
    hl_gcspy *server = link->server;
    gcspy_client *client = &server->client;
    bool is_hello = !client->wishes.has_greeted;
    if (!requests_take(&client->wishes, body, server->model.event_names.count)) {
        drop(link, "dropped a GCspy client that sent a malformed message");
    } else if (is_hello) {
        updates_put_handshake(&client->outbox, &server->model);
        client->is_connected = true;
        client->may_pause = link->may_pause;
        client->address = socket_peer_address(link->fd);
        server->resumed_ms = server_clock_ms(server);
    }
}

static void take_messages(connection *link) {
    cursor in = cursor_over(link->inbox.bytes, link->inbox.size);
    while (!link->is_done && cursor_left(&in) >= WIRE_LENGTH_BYTES) {
        cursor body = in;
        uint32_t length = wire_take_count(&body, WIRE_LENGTH_BYTES, REQUEST_MAX_BODY);
        if (length == 0) drop(link, "dropped a client that does not speak GCspy");
        if (length == 0 || cursor_left(&body) < length) break;
        in.at = body.end = body.at + length;
        take_message(link, body);
        link->reading_since = 0;
    }
    link->inbox.size = cursor_left(&in);
    memmove(link->inbox.bytes, in.at, link->inbox.size);
    if (link->inbox.size > 0 && link->reading_since == 0) link->reading_since = now_ms();
}

static bool is_transient(ssize_t result) {
    return result < 0 && (errno == EAGAIN || errno == EINTR);
}

static void receive(connection *link) {
    ssize_t count = buffer_reserve(&link->inbox, READ_BYTES)
                        ? read(link->fd, link->inbox.bytes + link->inbox.size, READ_BYTES)
                        : 0;
    if (count <= 0 && !is_transient(count)) drop(link, NULL);
    if (count <= 0 || link->is_leaving) return;
    link->inbox.size += (size_t)count;
    take_messages(link);
}

static void flush(connection *link) {
    gcspy_client *client = &link->server->client;
    size_t left = client->outbox.size - client->sent;
    if (client->outbox.failed) drop(link, "dropped a GCspy client for want of memory");
    if (left == 0 || link->is_done) return;
    ssize_t count = send(link->fd, client->outbox.bytes + client->sent, left, MSG_NOSIGNAL);
    if (count < 0 && !is_transient(count)) drop(link, NULL);
    if (count > 0 || link->writing_since == 0) link->writing_since = now_ms();
    if (count <= 0) return;
    client->sent += (size_t)count;
    left -= (size_t)count;
    if (client->sent >= left) {
        memmove(client->outbox.bytes, client->outbox.bytes + client->sent, left);
        client->outbox.size = left;
        client->sent = 0;
    }
    if (left > 0) return;
    /* A close with requests unread would reset the connection, and the client could lose the last messages.
     */
    if (link->is_leaving) shutdown(link->fd, SHUT_WR);
    link->writing_since = link->is_leaving ? now_ms() : 0;
}

static void check_wishes_and_clocks(connection *link) {
    hl_gcspy *server = link->server;
    gcspy_client *client = &server->client;
    uint64_t now = now_ms();
    if (server->is_closing && link->closing_since == 0) link->closing_since = now;
    if (client->is_connected && (client->wishes.wants_shutdown || server->is_closing)) {
        wire_put_bare_command(&client->outbox, COMMAND_SHUTDOWN);
        client->is_connected = false;
        link->is_leaving = true;
    }
    bool has_said_all = link->is_leaving && client->outbox.size == 0;
    if (server->is_closing && (!link->is_leaving || now - link->closing_since > CLOSING_MS)) drop(link, NULL);
    if (link->reading_since && now - link->reading_since > server->config.timeout_ms) {
        drop(link, "dropped a GCspy client that did not finish its handshake or its message");
    }
    if (link->writing_since &&
        now - link->writing_since > (has_said_all ? CLOSING_MS : server->config.timeout_ms)) {
        drop(link, "dropped a GCspy client that stopped reading");
    }
}

/* Entered and left with the lock held. True if `fd` has something to read. */
static bool await(hl_gcspy *server, int fd, short events, int timeout_ms) {
    struct pollfd watched[] = {{fd, events, 0}, {server->wake_fd, POLLIN, 0}};
    pthread_mutex_unlock(&server->lock);
    if (poll(watched, COUNT_OF(watched), timeout_ms) < 0) sleep_ns(POLL_MS * MILLISECOND);
    eventfd_t ignored = 0;
    if (watched[1].revents) eventfd_read(server->wake_fd, &ignored);
    pthread_mutex_lock(&server->lock);
    return watched[0].revents & ~POLLOUT;
}

static void serve_client(connection *link) {
    hl_gcspy *server = link->server;
    gcspy_client *client = &server->client;
    while (!link->is_done) {
        bool is_timed = link->reading_since || link->writing_since || server->is_closing;
        bool has_input =
            await(server, link->fd, client->outbox.size ? POLLIN | POLLOUT : POLLIN, is_timed ? POLL_MS : -1);
        if (has_input) receive(link);
        check_wishes_and_clocks(link);
        flush(link);
        pthread_cond_broadcast(&server->changed);
        if (has_input && client->is_connected && client->wishes.awaits_confirmation && server->config.wake) {
            pthread_mutex_unlock(&server->lock);
            server->config.wake(server->config.context);
            pthread_mutex_lock(&server->lock);
        }
    }
    /* A replay starts afresh for each client. */
    if (server->is_replay && client->wishes.has_greeted) server->is_started = false;
    buffer_free(&client->outbox);
    buffer_free(&link->inbox);
    *client = (gcspy_client){0};
    pthread_cond_broadcast(&server->changed);
}

static void set_option(int fd, int level, int name, int value) {
    setsockopt(fd, level, name, &value, sizeof value);
}

/* Without the lock. -1 unless it is a client that may be served. */
static int admit(hl_gcspy *server, bool *may_pause) {
    int fd = accept4(server->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (fd < 0) {
        /* Out of descriptors, the listener stays readable. */
        if (errno != EAGAIN) sleep_ns(POLL_MS * MILLISECOND);
        return -1;
    }
    peer_kind peer = socket_peer_kind(fd);
    if (peer == PEER_OTHER_USER) {
        close(fd);
        server_log(server, "refused a local GCspy client that is neither this user nor root, or has gone");
        return -1;
    }
    *may_pause = peer == PEER_OWN_USER_OR_ROOT || server->config.remote_may_pause;
    set_option(fd, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(fd, SOL_SOCKET, SO_SNDBUF, SOCKET_BUFFER_BYTES);
    /* So that a machine that vanishes in a pause is noticed. */
    set_option(fd, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(fd, IPPROTO_TCP, TCP_KEEPIDLE, KEEPALIVE_SECONDS);
    set_option(fd, IPPROTO_TCP, TCP_KEEPINTVL, 1);
    set_option(fd, IPPROTO_TCP, TCP_KEEPCNT, KEEPALIVE_SECONDS);
    return fd;
}

void *connection_serve(void *argument) {
    hl_gcspy *server = argument;
    pthread_mutex_lock(&server->lock);
    while (!server->is_closing) {
        if (!await(server, server->is_started ? server->listener : -1, POLLIN, -1)) continue;
        connection link = {.server = server, .reading_since = now_ms()};
        pthread_mutex_unlock(&server->lock);
        link.fd = admit(server, &link.may_pause);
        pthread_mutex_lock(&server->lock);
        if (link.fd < 0) continue;
        serve_client(&link);
        pthread_mutex_unlock(&server->lock);
        close(link.fd);
        if (link.complaint) server_log(server, link.complaint);
        pthread_mutex_lock(&server->lock);
    }
    pthread_mutex_unlock(&server->lock);
    return NULL;
}
