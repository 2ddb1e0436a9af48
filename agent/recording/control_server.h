/* Listens for the command line, as control/protocol.h describes. Only the JVM's user and root are served. */
#ifndef AGENT_RECORDING_CONTROL_SERVER_H
#define AGENT_RECORDING_CONTROL_SERVER_H

#include "base/text/error.h"
#include "control/protocol.h"

#include <pthread.h>

#define ALREADY_RECORDING_MESSAGE "this JVM is being recorded already; end that first with heaplapse stop"

/* Runs on the server's thread. It takes over the connection. */
typedef void (*control_handler)(void *context, int connection, const buffer *request);

enum { CONTROL_WAKE, CONTROL_ABSTRACT, CONTROL_FILE, CONTROL_FIXED_FDS };

typedef struct control_server {
    int fds[CONTROL_FIXED_FDS];
    struct sockaddr_un file;
    control_handler handler;
    void *context;
    pthread_t thread;
    bool is_open;
    bool is_serving;
} control_server;

/* START_OK or why not. START_ALREADY_RECORDING means that another copy of the agent is listening. */
int control_server_open(control_server *server, hl_error *error);
bool control_server_serve(control_server *server, control_handler handler, void *context, hl_error *error);
void control_server_close(control_server *server); /* accepts a zeroed one */

/* Both close the connection. The first frees the reply. */
void control_reply(int connection, buffer *reply);
void control_refuse(int connection, const char *reason);

#endif
