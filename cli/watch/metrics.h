/* A watch's figures, in the text format of Prometheus. */
#ifndef CLI_WATCH_METRICS_H
#define CLI_WATCH_METRICS_H

#include "cli/view/http.h"
#include "cli/watch/judge.h"

#include <pthread.h>

typedef struct metrics_server {
    http_server http;
    pthread_mutex_t lock;
    buffer text;
} metrics_server;

/* It must not move. Close it whether or not it listens. */
void metrics_open(metrics_server *server);
bool metrics_listen(metrics_server *server, const char *address, hl_error *error);
void metrics_close(metrics_server *server);

void metrics_update(metrics_server *server, const judge *state, bool is_recording);

#endif
