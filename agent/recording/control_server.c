#include "agent/recording/control_server.h"

#include "base/os/clock.h"
#include "base/os/quiet_thread.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LISTEN_BACKLOG = 16, MAX_SILENT_CLIENTS = 8, RETRY_MS = 100 };

void control_reply(int connection, buffer *reply) {
    packet_send(connection, reply);
    buffer_free(reply);
    close(connection);
}

void control_refuse(int connection, const char *reason) {
    buffer reply = {0};
    packet_put(&reply, "error", reason);
    control_reply(connection, &reply);
}

static int listen_at(const char *folder, const char *name) {
    struct sockaddr_un address;
    socklen_t length = socket_address(&address, folder, name);
    int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0) return -1;
    /* On Linux the file takes the socket's mode. */
    fchmod(fd, 0600);
    if (bind(fd, (struct sockaddr *)&address, length) == 0 && listen(fd, LISTEN_BACKLOG) == 0) return fd;
    close(fd);
    return -1;
}

static bool is_listening(const char *folder, const char *name) {
    int fd = socket_connect_to(SOCK_SEQPACKET | SOCK_NONBLOCK, folder, name, getpid());
    if (fd >= 0) close(fd);
    return fd >= 0;
}

int control_server_open(control_server *server, hl_error *error) {
    control_name name = control_name_of("/proc/self", getpid());
    if (is_listening(NULL, name.text) || is_listening("/tmp", name.text)) {
        error_set(error, HL_INVALID, "%s", ALREADY_RECORDING_MESSAGE);
        return START_ALREADY_RECORDING;
    }
    *server = (control_server){.is_open = true};
    socket_address(&server->file, "/tmp", name.text);
    unlink(server->file.sun_path); /* left by a killed JVM that had this pid */
    server->fds[CONTROL_WAKE] = eventfd(0, EFD_CLOEXEC);
    server->fds[CONTROL_ABSTRACT] = listen_at(NULL, name.text);
    server->fds[CONTROL_FILE] = listen_at("/tmp", name.text);
    if (server->fds[CONTROL_WAKE] >= 0 &&
        (server->fds[CONTROL_ABSTRACT] >= 0 || server->fds[CONTROL_FILE] >= 0)) {
        return START_OK;
    }
    error_set(error, HL_IO_ERROR, "cannot open a control socket: %s", strerror(errno));
    return START_NO_CONTROL_SOCKET;
}

/* -1 unless it is a client that may be served. */
static int accept_client(int listener) {
    int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (fd < 0) {
        /* Out of descriptors, the listener stays readable. */
        if (errno != EAGAIN) sleep_ns(RETRY_MS * MILLISECOND);
        return -1;
    }
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
        (peer.uid == 0 || peer.uid == geteuid())) {
        return fd;
    }
    control_refuse(fd, "only the JVM's own user or root can control its recording");
    return -1;
}

static void serve_client(const control_server *server, int connection) {
    buffer request = {0};
    if (packet_receive(connection, &request)) {
        server->handler(server->context, connection, &request);
    } else {
        close(connection);
    }
    buffer_free(&request);
}

static void *serve(void *argument) {
    const control_server *server = argument;
    enum { WATCHED = CONTROL_FIXED_FDS + MAX_SILENT_CLIENTS };
    struct pollfd watched[WATCHED];
    for (int i = 0; i < WATCHED; i++)
        watched[i] = (struct pollfd){i < CONTROL_FIXED_FDS ? server->fds[i] : -1, POLLIN, 0};
    for (size_t accepted = 0; !watched[CONTROL_WAKE].revents;) {
        if (poll(watched, WATCHED, -1) < 0) {
            sleep_ns(RETRY_MS * MILLISECOND);
            continue;
        }
        for (int i = CONTROL_FIXED_FDS; i < WATCHED; i++) {
            if (!watched[i].revents) continue;
            serve_client(server, watched[i].fd);
            watched[i].fd = -1;
        }
        for (int i = CONTROL_ABSTRACT; i <= CONTROL_FILE; i++) {
            int client = watched[i].revents ? accept_client(watched[i].fd) : -1;
            if (client < 0) continue;
            /* A client that never speaks is pushed out by later ones. */
            struct pollfd *place = &watched[CONTROL_FIXED_FDS + accepted++ % MAX_SILENT_CLIENTS];
            if (place->fd >= 0) close(place->fd);
            place->fd = client;
        }
    }
    for (int i = CONTROL_FIXED_FDS; i < WATCHED; i++) {
        if (watched[i].fd >= 0) close(watched[i].fd);
    }
    return NULL;
}

bool control_server_serve(control_server *server, control_handler handler, void *context, hl_error *error) {
    server->handler = handler;
    server->context = context;
    server->is_serving = quiet_thread_start(&server->thread, "heaplapse-ctl", serve, server, error);
    return server->is_serving;
}

void control_server_close(control_server *server) {
    if (!server->is_open) return;
    if (server->is_serving) {
        eventfd_write(server->fds[CONTROL_WAKE], 1);
        pthread_join(server->thread, NULL);
    }
    if (server->fds[CONTROL_FILE] >= 0) unlink(server->file.sun_path);
    for (int i = 0; i < CONTROL_FIXED_FDS; i++) {
        if (server->fds[i] >= 0) close(server->fds[i]);
    }
    *server = (control_server){0};
}
