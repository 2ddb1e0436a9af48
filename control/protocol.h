/* How the command line talks to a running agent.
 *
 * The agent listens on two Unix sockets of one name: a file in the JVM's /tmp, which can be reached across
 * network namespaces, and an abstract one, which survives a read-only or cleaned /tmp. A connection carries
 * one request and one reply. Each is a packet of NUL-ended strings: key, value, key, value. */
#ifndef CONTROL_PROTOCOL_H
#define CONTROL_PROTOCOL_H

#include "base/containers/buffer.h"
#include "base/text/error.h"

#include <sys/socket.h>
#include <sys/un.h>

enum { CONTROL_MAX_PACKET = 8192, CONTROL_MAX_LABEL = 1000 };

/* What Agent_OnAttach returns: the JVM passes on this number and nothing else. */
enum {
    START_OK = 0,
    START_BAD_OPTIONS = 10,
    START_ALREADY_RECORDING = 11,
    START_JVM_NOT_READY = 12,
    START_JVM_UNSUITABLE = 13,
    START_NO_RESOURCES = 14,
    START_NO_CONTROL_SOCKET = 15,
    START_HEAP_IS_FULL = 16,
    START_ENGINE_REFUSED = 100, /* plus the engine's reason */
    START_FILE_ERROR = 1000,    /* plus errno */
    START_GCSPY_ERROR = 2000    /* plus errno */
};

/* How the reason of an abandoned dump ends when a limit has stopped all dumps but that one. */
#define ONLY_OOM_FROM_NOW_ON "only an OutOfMemoryError is dumped from now on"

/* How it begins when that dump was the one to be abandoned. */
#define OOM_NOT_DUMPED "memory ran out, but "

/* What the user can do about this errno from creating the dump file. */
const char *dump_file_advice(int error_number);

typedef struct control_name {
    char text[64];
} control_name;

/* From the process's /proc folder and the pid that it sees; unique across pid namespaces. */
control_name control_name_of(const char *proc_folder, long own_pid);

/* With a null folder, the abstract address. Returns its length. */
socklen_t socket_address(struct sockaddr_un *address, const char *folder, const char *name);

/* A socket connected to a listener in process `pid`, or -1 and errno. Anyone else's listener gives ESRCH. */
int socket_connect_to(int type, const char *folder, const char *name, pid_t pid);

void packet_put(buffer *packet, const char *key, const char *value);
void packet_put_number(buffer *packet, const char *key, uint64_t value);
bool packet_send(int fd, const buffer *packet);
bool packet_receive(int fd, buffer *packet);

/* Borrowed from the packet; null, or 0, if the key is absent. */
const char *packet_get(const buffer *packet, const char *key);
uint64_t packet_get_number(const buffer *packet, const char *key);

#endif
