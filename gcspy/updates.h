/* What a server tells a client, in both directions of coding. It does no I/O. */
#ifndef GCSPY_UPDATES_H
#define GCSPY_UPDATES_H

#include "base/text/error.h"
#include "gcspy/descriptor.h"

/* The server's hello and boot. Every space then counts as changed. */
void updates_put_handshake(buffer *out, gcspy_model *model);

/* The spaces that have changed, the counts, and the event. */
void updates_put_event(buffer *out, gcspy_model *model, const gcspy_event *event);

/* The protocol has no word for a pause that has ended by itself. The counts alone, which every client takes,
 * say so. */
void updates_put_counts(buffer *out, const gcspy_model *model);

typedef enum update_stage { AWAITING_HELLO, AWAITING_BOOT, AWAITING_SPACES, BOOTED, SHUT_DOWN } update_stage;

/* Zero it, and set any callbacks. One that returns false ends the reading without an error. */
typedef struct update_reader {
    gcspy_model model;
    update_stage stage;
    uint32_t spaces_to_come;
    void *context;
    bool (*on_boot)(void *context, gcspy_model *model);
    bool (*on_event)(void *context, gcspy_model *model, const gcspy_event *event);
    bool (*on_pause)(void *context);
    void (*on_counts)(void *context); /* before each event, and when a pause has ended by itself */
} update_reader;

/* Takes one message's body. False once there is no more to read. */
bool updates_take(update_reader *reader, cursor body, hl_error *error);

#endif
