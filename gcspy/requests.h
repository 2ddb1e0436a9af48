/* What a client asks of a server. It does no I/O. */
#ifndef GCSPY_REQUESTS_H
#define GCSPY_REQUESTS_H

#include "gcspy/wire.h"

#include <heaplapse/gcspy.h>

enum { REQUEST_MAX_BODY = 1 << 16, MAX_DELAY_MS = 10000 };

typedef struct event_filter {
    bool is_enabled;
    bool pauses;
    uint32_t delay_ms;
    uint32_t period; /* 3 lets through the first, fourth and seventh */
} event_filter;

typedef struct client_wishes {
    bool has_greeted;
    bool wants_pause;
    bool awaits_confirmation; /* of the pause */
    uint32_t steps;           /* events to let through before the pause holds again */
    bool wants_shutdown;
    event_filter filters[HL_GCSPY_MAX_IDS];
} client_wishes;

/* Takes one message's body, starting from zeroed wishes. False if it is malformed. */
bool requests_take(client_wishes *wishes, cursor body, size_t event_count);

void requests_put_hello(buffer *out, bool pauses);
void requests_put_filters(buffer *out, const event_filter *filters, size_t count);

#endif
