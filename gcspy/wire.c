#include "gcspy/wire.h"

#include <string.h>

enum { START_TAG = 666666, END_TAG = -666, BYTE_ORDER_PROBE = 1, TRAILER_BYTES = 5 };

void wire_put(buffer *out, size_t width, int64_t value) {
    while (width-- > 0) buffer_put_byte(out, (uint8_t)((uint64_t)value >> (8 * width)));
}

int32_t wire_take(cursor *in, size_t width) {
    if (cursor_left(in) < width) return (int32_t)cursor_fail(in);
    uint32_t value = *in->at & 0x80 ? UINT32_MAX : 0;
    while (width-- > 0) value = value << 8 | *in->at++;
    return (int32_t)value;
}

uint32_t wire_take_count(cursor *in, size_t width, size_t most) {
    int32_t count = wire_take(in, width);
    return count >= 0 && (size_t)count <= most ? (uint32_t)count : (uint32_t)cursor_fail(in);
}

void wire_put_string(buffer *out, const char *text) {
    buffer_put(out, text, strlen(text) + 1);
}

const char *wire_take_string(cursor *in) {
    const uint8_t *end = cursor_left(in) ? memchr(in->at, 0, cursor_left(in)) : NULL;
    if (!end) {
        cursor_fail(in);
        return "";
    }
    const char *text = (const char *)in->at;
    in->at = end + 1;
    return text;
}

size_t wire_begin_message(buffer *out) {
    size_t start = out->size;
    wire_put(out, WIRE_LENGTH_BYTES, 0);
    return start;
}

void wire_end_message(buffer *out, size_t start) {
    if (out->failed) return;
    size_t end = out->size;
    out->size = start;
    wire_put(out, WIRE_LENGTH_BYTES, (int64_t)(end - start - WIRE_LENGTH_BYTES));
    out->size = end;
}

size_t wire_begin_command(buffer *out, wire_command command) {
    size_t start = wire_begin_message(out);
    wire_put(out, 4, START_TAG);
    wire_put(out, 1, command);
    return start;
}

void wire_end_command(buffer *out, size_t start) {
    wire_put(out, 1, COMMAND_END);
    wire_put(out, 4, END_TAG);
    wire_end_message(out, start);
}

void wire_put_bare_command(buffer *out, wire_command command) {
    wire_end_command(out, wire_begin_command(out, command));
}

void wire_put_greeting(buffer *out) {
    wire_put_string(out, GCSPY_MAGIC);
    wire_put(out, 4, BYTE_ORDER_PROBE);
}

bool wire_take_greeting(cursor *in) {
    return strcmp(wire_take_string(in), GCSPY_MAGIC) == 0 && wire_take(in, 4) == BYTE_ORDER_PROBE;
}

cursor wire_commands_in(cursor body) {
    if (wire_take(&body, 4) == START_TAG && cursor_left(&body) >= TRAILER_BYTES) {
        cursor trailer = {body.end - TRAILER_BYTES, body.end, false};
        body.end = trailer.at;
        if (wire_take(&trailer, 1) == COMMAND_END && wire_take(&trailer, 4) == END_TAG) return body;
    }
    cursor_fail(&body);
    return body;
}
