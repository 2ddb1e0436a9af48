/* The boot message, space descriptors and arrays, which the wire and trace files share. A fault fails the
 * cursor. */
#ifndef GCSPY_DESCRIPTOR_H
#define GCSPY_DESCRIPTOR_H

#include "gcspy/model.h"
#include "gcspy/wire.h"

/* The boot message, and then a message for each space. */
void boot_put_messages(buffer *out, const gcspy_model *model);

/* Returns how many descriptors are to follow. */
uint32_t boot_take(cursor *in, gcspy_model *model);

void descriptor_put(buffer *out, const gcspy_model *model, size_t space);

/* Adds a space while booting. Afterwards it replaces the one with its id. */
void descriptor_take(cursor *in, gcspy_model *model, bool is_booting);

/* A space or stream id. Null if there is no such. */
gcspy_space *take_space_id(cursor *in, gcspy_model *model);
gcspy_stream *take_stream_id(cursor *in, gcspy_space *space);

/* Each reads a count and that many numbers. Tiles past the count keep their state. */
void take_values(cursor *in, size_t width, gcspy_space *space, gcspy_stream *stream);
void take_controls(cursor *in, gcspy_space *space);
void take_summary(cursor *in, gcspy_space *space, gcspy_stream *stream);
void take_event_counts(cursor *in, gcspy_model *model);

gcspy_event take_event(cursor *in, const gcspy_model *model);

/* The reverse of each. */
void put_values(buffer *out, const gcspy_space *space, const gcspy_stream *stream);
void put_controls(buffer *out, const gcspy_space *space);
void put_int_array(buffer *out, const int32_t *numbers, size_t count);
void put_event(buffer *out, const gcspy_event *event);

#endif
