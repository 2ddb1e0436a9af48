/* Reads a recording as the boot and the events that a GCspy client would get from it, with no network. */
#ifndef GCSPY_TAP_H
#define GCSPY_TAP_H

#include "gcspy/updates.h"

typedef struct tap {
    const update_reader *reader; /* only its context and its first two callbacks are used */
    hl_gcspy *server;
    hl_gcspy_driver *driver;
    uint64_t last_ms;
    uint64_t dump_ms;
    hl_listener listeners[2]; /* to add to a parser, in this order */
} tap;

/* False if memory is short. Close it either way. */
bool tap_open(tap *self, const update_reader *reader, const char *name);
void tap_close(tap *self);

#endif
