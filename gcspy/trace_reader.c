#include "gcspy/trace.h"

#include <string.h>

enum { MAX_PIECE_BYTES = WIRE_MAX_BODY + 64, EVENT_BYTES = 9 };

typedef struct trace_input {
    FILE *file;
    size_t left_in_block;
    buffer piece;
    hl_error *error;
} trace_input;

static bool malformed(trace_input *in) {
    return fail(in->error, HL_DAMAGED, "the trace is malformed, or has an array of over 4 MiB");
}

static bool ends_early(trace_input *in) {
    if (ferror(in->file))
        return fail(in->error, HL_DAMAGED, "the trace cannot be read or unpacked to its end");
    return fail(in->error, HL_TRUNCATED, "the trace ends early");
}

/* False at the end of the file, which is an error only within a block's header. */
static bool find_data(trace_input *in) {
    while (in->left_in_block == 0) {
        int marker = getc(in->file);
        if (marker == EOF) return ferror(in->file) && ends_early(in);
        if (marker == JAVA_RESET) continue;
        if (marker != JAVA_BLOCK && marker != JAVA_LONG_BLOCK) return malformed(in);
        uint8_t length[4] = {0};
        size_t width = marker == JAVA_BLOCK ? 1 : 4;
        if (fread(length + 4 - width, width, 1, in->file) != 1) return ends_early(in);
        cursor bytes = cursor_over(length, sizeof length);
        in->left_in_block = wire_take_count(&bytes, 4, INT32_MAX);
        if (bytes.failed) return malformed(in);
    }
    return true;
}

/* The next bytes, across blocks, until the next call. It has failed, with the error set, if they are not
 * there. */
static cursor next_bytes(trace_input *in, size_t size) {
    in->piece.size = 0;
    if (!buffer_reserve(&in->piece, size + 1)) (void)fail_memory(in->error);
    while (in->error->status == HL_OK && in->piece.size < size) {
        if (!find_data(in)) ends_early(in);
        size_t count = size - in->piece.size < in->left_in_block ? size - in->piece.size : in->left_in_block;
        if (count > 0 && fread(in->piece.bytes + in->piece.size, count, 1, in->file) != 1) ends_early(in);
        in->piece.size += count;
        in->left_in_block -= count;
    }
    return in->error->status == HL_OK ? cursor_over(in->piece.bytes, size) : (cursor){.failed = true};
}

static cursor next_message(trace_input *in) {
    cursor length = next_bytes(in, WIRE_LENGTH_BYTES);
    uint32_t size = wire_take_count(&length, WIRE_LENGTH_BYTES, MAX_PIECE_BYTES);
    if (length.failed) malformed(in);
    return next_bytes(in, size);
}

static bool is_spent(trace_input *in, const cursor *bytes) {
    return (!bytes->failed && cursor_left(bytes) == 0) || malformed(in);
}

static void skip(cursor *bytes, size_t count) {
    if (count > cursor_left(bytes)) cursor_fail(bytes);
    if (!bytes->failed) bytes->at += count;
}

/* Returns the kind of object. */
static int next_object(trace_input *in, cursor *object) {
    *object = next_message(in);
    if (cursor_left(object) <= JAVA_STREAM_START_BYTES ||
        memcmp(object->at, JAVA_STREAM_START, JAVA_STREAM_START_BYTES) != 0) {
        cursor_fail(object);
    }
    skip(object, JAVA_STREAM_START_BYTES);
    return wire_take(object, 1);
}

/* Leaves the cursor at its length, and returns the width of its elements. Null reads as no ints. */
static size_t next_array(trace_input *in, cursor *array) {
    enum { REST_OF_CLASS_BYTES = 13 };
    static const uint8_t no_elements[4];
    int kind = next_object(in, array);
    if (kind == JAVA_NULL) {
        *array = cursor_over(no_elements, sizeof no_elements);
        return 4;
    }
    bool is_array = kind == JAVA_ARRAY && wire_take(array, 1) == JAVA_CLASS && wire_take(array, 2) == 2 &&
                    wire_take(array, 1) == '[';
    int32_t element = wire_take(array, 1);
    skip(array, REST_OF_CLASS_BYTES);
    if (is_array && element == 'B') return 1;
    if (is_array && element == 'S') return 2;
    if (!is_array || element != 'I') cursor_fail(array);
    return 4;
}

static cursor next_array_of(trace_input *in, size_t width) {
    cursor array;
    if (next_array(in, &array) != width && cursor_left(&array) != 4) cursor_fail(&array);
    return array;
}

static bool read_stream(trace_input *in, gcspy_space *space) {
    cursor bytes = next_bytes(in, 1);
    gcspy_stream *stream = take_stream_id(&bytes, space);
    if (!stream) return malformed(in);
    size_t width = next_array(in, &bytes);
    take_values(&bytes, width, space, stream);
    if (!is_spent(in, &bytes)) return false;
    bytes = next_array_of(in, 4);
    take_summary(&bytes, space, stream);
    return is_spent(in, &bytes);
}

static bool read_info(trace_input *in, gcspy_space *space) {
    cursor text;
    int kind = next_object(in, &text);
    if (kind != JAVA_STRING && kind != JAVA_LONG_STRING && kind != JAVA_NULL) return malformed(in);
    if (kind != JAVA_NULL) skip(&text, kind == JAVA_STRING ? 2 : 8);
    if (text.failed) return malformed(in);
    in->piece.bytes[in->piece.size] = 0;
    space->has_changed = true;
    return model_set_text(&space->info, (const char *)text.at) || fail_memory(in->error);
}

static bool read_space_record(trace_input *in, gcspy_model *model, int32_t type) {
    cursor bytes = next_bytes(in, 1);
    gcspy_space *space = take_space_id(&bytes, model);
    if (!space) return malformed(in);
    if (type == TRACE_STREAM) return read_stream(in, space);
    if (type == TRACE_SPACE_INFO) return read_info(in, space);
    bytes = next_array_of(in, 1);
    take_controls(&bytes, space);
    return is_spent(in, &bytes);
}

static bool read_record(trace_input *in, update_reader *reader) {
    cursor bytes = next_bytes(in, 1);
    int32_t type = wire_take(&bytes, 1);
    switch (type) {
    case TRACE_STREAM:
    case TRACE_CONTROL:
    case TRACE_SPACE_INFO: return read_space_record(in, &reader->model, type);
    case TRACE_EVENT_COUNTS:
        bytes = next_array_of(in, 4);
        take_event_counts(&bytes, &reader->model);
        return is_spent(in, &bytes);
    case TRACE_SPACE:
        bytes = next_message(in);
        descriptor_take(&bytes, &reader->model, false);
        return is_spent(in, &bytes);
    case TRACE_EVENT: {
        bytes = next_bytes(in, EVENT_BYTES);
        gcspy_event event = take_event(&bytes, &reader->model);
        return is_spent(in, &bytes) &&
               (!reader->on_event || reader->on_event(reader->context, &reader->model, &event));
    }
    default: return malformed(in);
    }
}

bool trace_read(FILE *file, update_reader *reader, hl_error *error) {
    char start[JAVA_STREAM_START_BYTES];
    if (fread(start, sizeof start, 1, file) != 1 || memcmp(start, JAVA_STREAM_START, sizeof start) != 0) {
        return fail(error, HL_WRONG_KIND, "this is neither a heaplapse recording nor a GCspy trace");
    }
    trace_input in = {.file = file, .error = error};
    reader->stage = AWAITING_BOOT;
    bool wants_more = model_set_text(&reader->model.name, "GCspy trace") || fail_memory(error);
    while (wants_more && reader->stage != BOOTED) wants_more = updates_take(reader, next_message(&in), error);
    while (wants_more && find_data(&in)) wants_more = read_record(&in, reader);
    buffer_free(&in.piece);
    return error->status == HL_OK;
}
