#include "control/protocol.h"

#include "base/text/quantity.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CONNECT_TIMEOUT_SECONDS = 5 };

const char *dump_file_advice(int error_number) {
    switch (error_number) {
    case EEXIST: return "choose another name, put %p or %t in it, or set overwrite to on or backup";
    case ESPIPE: return "keep needs a plain file, which it can thin";
    case EBUSY: return "another JVM is recording to it; choose another name, or put %p in it";
    case ENOENT: return "create its folder first";
    case ENXIO: return "start the reader of that pipe first";
    case EISDIR: return "name a file inside that folder";
    case ENOSPC:
    case EDQUOT: return "free some space, or choose a file on another disk";
    default: return "choose a file that the JVM's user can write";
    }
}

control_name control_name_of(const char *proc_folder, long own_pid) {
    char path[64];
    snprintf(path, sizeof path, "%s/ns/pid", proc_folder);
    struct stat pid_namespace;
    uint64_t inode = stat(path, &pid_namespace) == 0 ? pid_namespace.st_ino : 0;
    control_name name;
    snprintf(name.text, sizeof name.text, ".heaplapse-%ld-%" PRIu64, own_pid, inode);
    return name;
}

socklen_t socket_address(struct sockaddr_un *address, const char *folder, const char *name) {
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    if (folder) {
        snprintf(address->sun_path, sizeof address->sun_path, "%s/%s", folder, name);
        return sizeof *address;
    }
    snprintf(address->sun_path + 1, sizeof address->sun_path - 1, "%s", name);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + strlen(address->sun_path + 1));
}

int socket_connect_to(int type, const char *folder, const char *name, pid_t pid) {
    int fd = socket(AF_UNIX, type | SOCK_CLOEXEC, 0);
    if (fd < 0) return -1;
    struct timeval timeout = {.tv_sec = CONNECT_TIMEOUT_SECONDS};
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    struct sockaddr_un address;
    socklen_t length = socket_address(&address, folder, name);
    struct ucred peer;
    socklen_t peer_size = sizeof peer;
    int reason = ESRCH;
    if (connect(fd, (struct sockaddr *)&address, length) != 0 ||
        getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &peer_size) != 0) {
        reason = errno;
    } else if (peer.pid == pid) {
        return fd;
    }
    close(fd);
    errno = reason;
    return -1;
}

void packet_put(buffer *packet, const char *key, const char *value) {
    buffer_put(packet, key, strlen(key) + 1);
    buffer_put(packet, value, strlen(value) + 1);
}

void packet_put_number(buffer *packet, const char *key, uint64_t value) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, value);
    packet_put(packet, key, digits);
}

bool packet_send(int fd, const buffer *packet) {
    return !packet->failed && send(fd, packet->bytes, packet->size, MSG_NOSIGNAL | MSG_DONTWAIT) >= 0;
}

bool packet_receive(int fd, buffer *packet) {
    packet->size = 0;
    if (!buffer_reserve(packet, CONTROL_MAX_PACKET)) return false;
    ssize_t size = 0;
    do {
        size = recv(fd, packet->bytes, CONTROL_MAX_PACKET, 0);
    } while (size < 0 && errno == EINTR);
    if (size <= 0 || packet->bytes[size - 1] != 0) return false;
    packet->size = (size_t)size;
    return true;
}

const char *packet_get(const buffer *packet, const char *key) {
    const char *strings = (const char *)packet->bytes;
    for (size_t at = 0; at < packet->size;) {
        size_t value = at + strlen(strings + at) + 1;
        if (value >= packet->size) break;
        if (strcmp(strings + at, key) == 0) return strings + value;
        at = value + strlen(strings + value) + 1;
    }
    return NULL;
}

uint64_t packet_get_number(const buffer *packet, const char *key) {
    const char *text = packet_get(packet, key);
    uint64_t number = 0;
    return text && parse_count(text, &number) ? number : 0;
}
