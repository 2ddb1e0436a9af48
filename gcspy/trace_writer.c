#include "gcspy/trace.h"

#include <string.h>

/* Frees the contents. */
static void put_block(buffer *out, buffer *contents) {
    wire_put(out, 1, JAVA_LONG_BLOCK);
    wire_put(out, 4, (int64_t)contents->size);
    buffer_put(out, contents->bytes, contents->size);
    out->failed |= contents->failed;
    buffer_free(contents);
}

void trace_put_start(buffer *out, gcspy_model *model) {
    buffer boot = {0};
    boot_put_messages(&boot, model);
    buffer_put(out, JAVA_STREAM_START, JAVA_STREAM_START_BYTES);
    put_block(out, &boot);
    for (size_t i = 0; i < model->spaces.count; i++) model->spaces.items[i].was_resized = false;
}

static size_t begin_object(buffer *out, uint8_t kind) {
    size_t start = wire_begin_message(out);
    buffer_put(out, JAVA_STREAM_START, JAVA_STREAM_START_BYTES);
    wire_put(out, 1, kind);
    return start;
}

/* Up to its length. */
static size_t begin_array(buffer *out, size_t width) {
    static const struct {
        const char *name;
        uint64_t serial_version;
    } classes[] = {{"[B", 0xacf317f8060854e0}, {"[S", 0xef832e06e55db0fa}, {"[I", 0x4dba602676eab2a5}};
    size_t start = begin_object(out, JAVA_ARRAY);
    wire_put(out, 1, JAVA_CLASS);
    wire_put(out, 2, 2);
    buffer_put_string(out, classes[width / 2].name);
    wire_put(out, 8, (int64_t)classes[width / 2].serial_version);
    wire_put(out, 1, JAVA_SERIALIZABLE);
    wire_put(out, 2, 0); /* fields */
    wire_put(out, 1, JAVA_END_BLOCK);
    wire_put(out, 1, JAVA_NULL); /* superclass */
    return start;
}

static void put_ints(buffer *out, const int32_t *numbers, size_t count) {
    size_t start = begin_array(out, 4);
    put_int_array(out, numbers, count);
    wire_end_message(out, start);
}

/* As ASCII, since the server's charset is unknown and Java refuses what is not UTF-8. */
static void put_string(buffer *out, const char *text) {
    size_t length = strnlen(text, UINT16_MAX);
    size_t start = begin_object(out, JAVA_STRING);
    wire_put(out, 2, (int64_t)length);
    for (size_t i = 0; i < length; i++) buffer_put_byte(out, text[i] & 0x80 ? '?' : (uint8_t)text[i]);
    wire_end_message(out, start);
}

static void begin_record(buffer *out, int type, size_t space) {
    wire_put(out, 1, type);
    wire_put(out, 1, (int64_t)space);
}

static void put_space(buffer *out, const gcspy_space *space, size_t id) {
    begin_record(out, TRACE_SPACE_INFO, id);
    put_string(out, space->info ? space->info : "");
    for (size_t i = 0; i < space->streams.count; i++) {
        const gcspy_stream *stream = &space->streams.items[i];
        begin_record(out, TRACE_STREAM, id);
        wire_put(out, 1, (int64_t)i);
        size_t start = begin_array(out, stream->width);
        wire_put(out, 4, space->tile_count);
        for (uint32_t tile = 0; tile < space->tile_count; tile++)
            wire_put(out, stream->width, stream->values[tile]);
        wire_end_message(out, start);
        put_ints(out, stream->summary, stream->summary_count);
    }
    begin_record(out, TRACE_CONTROL, id);
    size_t start = begin_array(out, 1);
    put_controls(out, space);
    wire_end_message(out, start);
}

void trace_put_event(buffer *out, gcspy_model *model, const gcspy_event *event) {
    buffer records = {0};
    for (size_t i = 0; i < model->spaces.count; i++) {
        if (!model->spaces.items[i].was_resized) continue;
        wire_put(&records, 1, TRACE_SPACE);
        size_t start = wire_begin_message(&records);
        descriptor_put(&records, model, i);
        wire_end_message(&records, start);
    }
    wire_put(&records, 1, TRACE_EVENT_COUNTS);
    put_ints(&records, model->event_counts, model->event_names.count);
    for (size_t i = 0; i < model->spaces.count; i++) {
        gcspy_space *space = &model->spaces.items[i];
        if (space->has_changed) put_space(&records, space, i);
        space->has_changed = space->was_resized = false;
    }
    wire_put(&records, 1, TRACE_EVENT);
    put_event(&records, event);
    put_block(out, &records);
}
