/* GCspy's primitives and framing. Numbers are big-endian and signed, strings end with NUL, and a message is a
 * 32-bit length and a body. After the handshake a body is a start tag, commands, a zero and an end tag. */
#ifndef GCSPY_WIRE_H
#define GCSPY_WIRE_H

#include "base/containers/buffer.h"
#include "base/containers/cursor.h"

#define GCSPY_MAGIC "GCspy666"

/* The original client's buffer, less the length. */
enum { WIRE_LENGTH_BYTES = 4, WIRE_MAX_BODY = (4 << 20) - WIRE_LENGTH_BYTES };

typedef enum wire_command {
    COMMAND_END = 0,
    COMMAND_PAUSE_REQ = 1,
    COMMAND_PAUSE = 2,
    COMMAND_RESTART = 3,
    COMMAND_PLAY_ONE = 4,
    COMMAND_SHUTDOWN_REQ = 5,
    COMMAND_SHUTDOWN = 6,
    COMMAND_STREAM = 7,
    COMMAND_EVENT = 8,
    COMMAND_CONTROL = 9,
    COMMAND_EVENT_FILTERS = 10,
    COMMAND_EVENT_COUNT = 11,
    COMMAND_SUMMARY = 12,
    COMMAND_SPACE_INFO = 13,
    COMMAND_SPACE = 14
} wire_command;

/* `width` is in bytes: up to 8 to put, and up to 4 to take. */
void wire_put(buffer *out, size_t width, int64_t value);
int32_t wire_take(cursor *in, size_t width);

/* A number from 0 to `most`. */
uint32_t wire_take_count(cursor *in, size_t width, size_t most);

void wire_put_string(buffer *out, const char *text);
const char *wire_take_string(cursor *in); /* borrowed; "" on failure */

/* The first returns a position to give to the second. */
size_t wire_begin_message(buffer *out);
void wire_end_message(buffer *out, size_t start);
size_t wire_begin_command(buffer *out, wire_command command);
void wire_end_command(buffer *out, size_t start);
void wire_put_bare_command(buffer *out, wire_command command);

/* What both sides' hello begins with. */
void wire_put_greeting(buffer *out);
bool wire_take_greeting(cursor *in);

/* The commands in a message, which has failed unless both tags are right. */
cursor wire_commands_in(cursor body);

#endif
