#include "gcspy/descriptor.h"

static void take_text(cursor *in, char **kept) {
    if (!model_set_text(kept, wire_take_string(in))) cursor_fail(in);
}

#define take_texts(in, list, how_many)                                       \
    for (uint32_t left = (how_many); left > 0 && !(in)->failed; left--) {    \
        if (!array_push(list, NULL)) cursor_fail(in);                        \
        if (!(in)->failed) take_text(in, &(list)->items[(list)->count - 1]); \
    }

void boot_put_messages(buffer *out, const gcspy_model *model) {
    size_t start = wire_begin_message(out);
    wire_put(out, 2, (int64_t)model->spaces.count);
    wire_put_string(out, model->info);
    wire_put(out, 2, (int64_t)model->event_names.count);
    for (size_t i = 0; i < model->event_names.count; i++) wire_put_string(out, model->event_names.items[i]);
    wire_end_message(out, start);
    for (size_t i = 0; i < model->spaces.count; i++) {
        start = wire_begin_message(out);
        descriptor_put(out, model, i);
        wire_end_message(out, start);
    }
}

uint32_t boot_take(cursor *in, gcspy_model *model) {
    uint32_t spaces = wire_take_count(in, 2, HL_GCSPY_MAX_IDS);
    take_text(in, &model->info);
    take_texts(in, &model->event_names, wire_take_count(in, 2, HL_GCSPY_MAX_IDS));
    return spaces;
}

static void put_stream(buffer *out, const gcspy_stream *stream, size_t id) {
    wire_put(out, 1, (int64_t)id);
    wire_put(out, 1, stream->width / 2);
    wire_put_string(out, stream->name);
    wire_put(out, 4, stream->min);
    wire_put(out, 4, stream->max);
    wire_put(out, 4, stream->zero);
    wire_put(out, 4, stream->initial);
    wire_put_string(out, stream->prefix);
    wire_put_string(out, stream->suffix);
    wire_put(out, 1, stream->presentation);
    wire_put(out, 1, stream->paint_style);
    wire_put(out, 1, stream->max_stream);
    wire_put(out, 3, stream->color);
    wire_put(out, 1, (int64_t)stream->enum_names.count);
    for (size_t i = 0; i < stream->enum_names.count; i++) wire_put_string(out, stream->enum_names.items[i]);
}

static void take_stream(cursor *in, gcspy_stream *stream) {
    wire_take(in, 1); /* its id; the original client goes by position */
    stream->width = (uint8_t)(1U << wire_take_count(in, 1, 2));
    take_text(in, &stream->name);
    stream->min = wire_take(in, 4);
    stream->max = wire_take(in, 4);
    stream->zero = wire_take(in, 4);
    stream->initial = wire_take(in, 4);
    take_text(in, &stream->prefix);
    take_text(in, &stream->suffix);
    stream->presentation = (uint8_t)wire_take_count(in, 1, HL_GCSPY_ENUM);
    stream->paint_style = (uint8_t)wire_take(in, 1);
    stream->max_stream = (uint8_t)wire_take(in, 1);
    stream->color = (uint32_t)wire_take(in, 3) & 0xffffff;
    take_texts(in, &stream->enum_names, wire_take_count(in, 1, HL_GCSPY_MAX_IDS));
}

void descriptor_put(buffer *out, const gcspy_model *model, size_t space) {
    const gcspy_space *described = &model->spaces.items[space];
    wire_put(out, 2, (int64_t)space);
    wire_put_string(out, described->name);
    wire_put_string(out, described->driver);
    wire_put_string(out, described->tile_title);
    wire_put_string(out, described->tile_info);
    wire_put(out, 4, described->tile_count);
    wire_put_string(out, described->unused_label);
    wire_put(out, 1, described->is_main);
    wire_put(out, 2, (int64_t)described->streams.count);
    for (size_t i = 0; i < described->streams.count; i++) put_stream(out, &described->streams.items[i], i);
    if (described->tile_count > 0) buffer_put(out, described->tile_names.bytes, described->tile_names.size);
}

/* Returns its tile count. */
static uint32_t take_space(cursor *in, gcspy_space *space) {
    take_text(in, &space->name);
    take_text(in, &space->driver);
    take_text(in, &space->tile_title);
    take_text(in, &space->tile_info);
    uint32_t tiles = wire_take_count(in, 4, cursor_left(in));
    take_text(in, &space->unused_label);
    space->is_main = wire_take(in, 1) == 1;
    for (uint32_t left = wire_take_count(in, 2, HL_GCSPY_MAX_IDS); left > 0 && !in->failed; left--) {
        if (!array_push(&space->streams, (gcspy_stream){0})) return (uint32_t)cursor_fail(in);
        take_stream(in, &space->streams.items[space->streams.count - 1]);
    }
    for (uint32_t i = 0; i < tiles && !in->failed; i++)
        wire_put_string(&space->tile_names, wire_take_string(in));
    return space->tile_names.failed ? (uint32_t)cursor_fail(in) : tiles;
}

void descriptor_take(cursor *in, gcspy_model *model, bool is_booting) {
    uint32_t id = wire_take_count(in, 2, HL_GCSPY_MAX_IDS);
    gcspy_space *old = !is_booting && id < model->spaces.count ? &model->spaces.items[id] : NULL;
    gcspy_space space = {0};
    uint32_t tiles = take_space(in, &space);
    bool ok = !in->failed && (is_booting || old) &&
              model_has_room(model, old, (uint64_t)tiles * (space.streams.count + 1)) &&
              space_set_tile_count(&space, tiles) && (old || array_push(&model->spaces, space));
    if (!ok) {
        space_free(&space);
        cursor_fail(in);
    } else if (old) {
        space_free(old);
        *old = space;
    }
}

gcspy_space *take_space_id(cursor *in, gcspy_model *model) {
    uint32_t id = wire_take_count(in, 1, HL_GCSPY_MAX_IDS);
    if (id >= model->spaces.count) cursor_fail(in);
    return in->failed ? NULL : &model->spaces.items[id];
}

gcspy_stream *take_stream_id(cursor *in, gcspy_space *space) {
    uint32_t id = wire_take_count(in, 1, HL_GCSPY_MAX_IDS);
    if (!space || id >= space->streams.count) cursor_fail(in);
    return space && !in->failed ? &space->streams.items[id] : NULL;
}

/* Stores those that fit, and returns how many that is. */
static size_t take_numbers(cursor *in, size_t width, int32_t *numbers, size_t room) {
    uint32_t count = wire_take_count(in, 4, cursor_left(in) / width);
    for (size_t i = 0; i < count; i++) {
        int32_t number = wire_take(in, width);
        if (i < room) numbers[i] = number;
    }
    return count < room ? count : room;
}

void take_values(cursor *in, size_t width, gcspy_space *space, gcspy_stream *stream) {
    take_numbers(in, width, stream->values, space->tile_count);
    space->has_changed = true;
}

void take_controls(cursor *in, gcspy_space *space) {
    uint32_t count = wire_take_count(in, 4, cursor_left(in));
    for (size_t i = 0; i < count; i++) {
        uint8_t bits = (uint8_t)wire_take(in, 1);
        if (i < space->tile_count) space->controls[i] = bits;
    }
    space->has_changed = true;
}

void take_summary(cursor *in, gcspy_space *space, gcspy_stream *stream) {
    stream->summary_count = take_numbers(in, 4, stream->summary, COUNT_OF(stream->summary));
    space->has_changed = true;
}

void take_event_counts(cursor *in, gcspy_model *model) {
    take_numbers(in, 4, model->event_counts, model->event_names.count);
}

gcspy_event take_event(cursor *in, const gcspy_model *model) {
    gcspy_event event = {.id = wire_take_count(in, 1, HL_GCSPY_MAX_IDS)};
    event.elapsed_ms = wire_take(in, 4);
    event.compensation_ms = wire_take(in, 4);
    if (event.id >= model->event_names.count) cursor_fail(in);
    return event;
}

void put_values(buffer *out, const gcspy_space *space, const gcspy_stream *stream) {
    wire_put(out, 4, space->tile_count);
    for (uint32_t tile = 0; tile < space->tile_count; tile++) {
        wire_put(out, stream->width, space_safe_value(space, stream, tile));
    }
}

void put_controls(buffer *out, const gcspy_space *space) {
    wire_put(out, 4, space->tile_count);
    if (space->tile_count > 0) buffer_put(out, space->controls, space->tile_count);
}

void put_int_array(buffer *out, const int32_t *numbers, size_t count) {
    wire_put(out, 4, (int64_t)count);
    for (size_t i = 0; i < count; i++) wire_put(out, 4, numbers[i]);
}

void put_event(buffer *out, const gcspy_event *event) {
    wire_put(out, 1, event->id);
    wire_put(out, 4, event->elapsed_ms);
    wire_put(out, 4, event->compensation_ms);
}
