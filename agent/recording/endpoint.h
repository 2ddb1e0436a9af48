/* The GCspy endpoint of a recording. Every function accepts one that is zeroed, which is off. */
#ifndef AGENT_RECORDING_ENDPOINT_H
#define AGENT_RECORDING_ENDPOINT_H

#include "agent/recording/suspension.h"
#include "control/options.h"
#include "format/events/hub.h"

#include <heaplapse/gcspy.h>

#include <stdatomic.h>

typedef struct endpoint {
    hl_gcspy *server;
    hl_gcspy_driver *driver;
    const jvm *vm; /* the recorder's */
    suspension held;
    int holds;
    atomic_int messages;
} endpoint;

/* Adds its driver to the listeners. START_OK or why not. */
int endpoint_open(endpoint *self, const recording_options *options, hub *listeners, hl_error *error);
void endpoint_close(endpoint *self);

/* On the recorder's thread. The first waits for a client, holding the program unless the JVM's start already
 * does. The second holds it for as long as a client asks. */
void endpoint_await_client(endpoint *self, const jvm *vm, bool must_hold);
void endpoint_safe_point(endpoint *self, const jvm *vm);

#endif
