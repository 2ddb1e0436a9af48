/* The server's insides. spaces.c fills its model, server.c sends events and holds the program, and
 * connection.c is its thread. */
#ifndef GCSPY_SERVER_H
#define GCSPY_SERVER_H

#include "gcspy/model.h"
#include "gcspy/requests.h"
#include "gcspy/sockets.h"

#include <pthread.h>

typedef struct gcspy_client {
    bool is_connected; /* from its handshake until it leaves or is told to */
    bool may_pause;
    address_text address;
    client_wishes wishes;
    uint32_t delay_ms; /* owed for the last event */
    buffer outbox;
    size_t sent;
} gcspy_client;

struct hl_gcspy {
    hl_gcspy_config config; /* without its strings */
    address_text address;
    int listener;
    int wake_fd;
    pthread_t thread;
    bool has_thread;

    pthread_mutex_t lock; /* guards all that follows */
    pthread_cond_t changed;
    gcspy_model model;
    gcspy_client client;
    bool is_started;
    bool is_interrupted;
    bool is_closing;
    uint64_t resumed_ms;

    /* A replay waits for a slow client, keeps its own time, and takes one client for each start. */
    bool is_replay;
    uint64_t replay_ms;
};

/* One that only keeps its model, and has no port or thread. Null if memory is short. */
hl_gcspy *server_create_unheard(void);

void *connection_serve(void *argument);
bool spaces_name_server(gcspy_model *model, const char *name, const char *info);

/* With the lock held. */
void server_notify(hl_gcspy *server);
uint64_t server_clock_ms(const hl_gcspy *server);

/* Without the lock. */
void server_log(const hl_gcspy *server, const char *message);
address_text server_client_address(hl_gcspy *server); /* "" if there is no client */

#endif
