#include "gcspy/client.h"

#include "gcspy/requests.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { HANDSHAKE_TIMEOUT_MS = 30000, FAREWELL_TIMEOUT_MS = 3000 };

typedef struct link_to_server {
    int fd;
    int stop_fd;
    int timeout_ms;
    bool is_stopped;
    buffer message;
} link_to_server;

static void send_and_free(const link_to_server *link, buffer *out) {
    send(link->fd, out->bytes, out->size, MSG_NOSIGNAL);
    buffer_free(out);
}

/* False without an error if it was stopped or the connection ended. */
static bool receive(link_to_server *link, size_t size, hl_error *error) {
    link->message.size = 0;
    if (!buffer_reserve(&link->message, size)) return fail_memory(error);
    while (link->message.size < size) {
        struct pollfd watched[] = {{link->fd, POLLIN, 0}, {link->stop_fd, POLLIN, 0}};
        int ready = poll(watched, COUNT_OF(watched), link->timeout_ms);
        if (ready < 0 && errno == EINTR) continue;
        if (ready <= 0)
            return fail(error, HL_IO_ERROR, "the server does not answer; it serves one client at a time");
        link->is_stopped = watched[1].revents;
        ssize_t count = link->is_stopped ? 0
                                         : read(link->fd, link->message.bytes + link->message.size,
                                                size - link->message.size);
        if (count <= 0) return false;
        link->message.size += (size_t)count;
    }
    return true;
}

static bool receive_message(link_to_server *link, bool is_first, hl_error *error) {
    if (!receive(link, WIRE_LENGTH_BYTES, error)) return false;
    cursor in = cursor_over(link->message.bytes, WIRE_LENGTH_BYTES);
    uint32_t length = wire_take_count(&in, WIRE_LENGTH_BYTES, WIRE_MAX_BODY + WIRE_LENGTH_BYTES);
    if (in.failed)
        return fail(error, HL_DAMAGED,
                    is_first ? "this is not a GCspy server" : "a message is over the limit of 4 MiB");
    return length > 0 && receive(link, length, error);
}

/* The original C server ends its process if a client just disappears. */
static void take_leave(link_to_server *link) {
    buffer out = {0};
    wire_put_bare_command(&out, COMMAND_SHUTDOWN_REQ);
    send_and_free(link, &out);
    link->stop_fd = -1;
    link->timeout_ms = FAREWELL_TIMEOUT_MS;
    for (int left = 10000; left > 0 && receive_message(link, false, &(hl_error){0}); left--) {
        cursor commands = wire_commands_in(cursor_over(link->message.bytes, link->message.size));
        if (wire_take(&commands, 1) == COMMAND_SHUTDOWN) return;
    }
}

bool gcspy_follow(int connection, update_reader *reader, int stop_fd, bool pauses_at_start, hl_error *error) {
    link_to_server link = {.fd = connection, .stop_fd = stop_fd, .timeout_ms = HANDSHAKE_TIMEOUT_MS};

    buffer hello = {0};
    requests_put_hello(&hello, pauses_at_start);
    send_and_free(&link, &hello);

    bool wants_more = true;
    while (wants_more && receive_message(&link, reader->stage == AWAITING_HELLO, error)) {
        wants_more = updates_take(reader, cursor_over(link.message.bytes, link.message.size), error);
        if (reader->stage == BOOTED) link.timeout_ms = -1;
    }
    if (wants_more && !link.is_stopped) {
        error_set(error, HL_TRUNCATED, "%s",
                  reader->stage == BOOTED ? "the server closed the connection without a shutdown"
                                          : "the server closed the connection in the handshake; a heaplapse "
                                            "server takes local clients only from its own user and root");
    }
    if (reader->stage == BOOTED && error->status == HL_OK) take_leave(&link);
    buffer_free(&link.message);
    close(link.fd);
    return error->status == HL_OK;
}
