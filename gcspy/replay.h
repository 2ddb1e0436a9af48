/* Plays a recording or a trace to one client, from its start. */
#ifndef GCSPY_REPLAY_H
#define GCSPY_REPLAY_H

#include "base/text/error.h"

#include <heaplapse/gcspy.h>

#include <stdio.h>

typedef struct replay {
    hl_gcspy *server;
    uint64_t pace_ns; /* how long each new picture is shown */
    uint64_t last_ms;
} replay;

/* Takes a server with nothing added, or one whose last replay has ended. */
void replay_begin(replay *player);

/* For a recording: `before` and `after` go on either side of the driver's listener. */
void replay_listeners(replay *player, hl_listener *before, hl_listener *after);

bool replay_trace(replay *player, FILE *trace, hl_error *error);

/* Waits until the client has left, having told it to unless it may `stay`. */
void replay_end(replay *player, bool stay);

#endif
