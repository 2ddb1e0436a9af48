#include "gcspy/updates.h"

void updates_put_handshake(buffer *out, gcspy_model *model) {
    size_t start = wire_begin_message(out);
    wire_put_greeting(out);
    wire_put_string(out, model->name);
    wire_end_message(out, start);
    boot_put_messages(out, model);
    for (size_t i = 0; i < model->spaces.count; i++) {
        model->spaces.items[i].was_resized = false;
        model->spaces.items[i].has_changed = true;
    }
}

static size_t begin_for_space(buffer *out, wire_command command, size_t space) {
    size_t start = wire_begin_command(out, command);
    wire_put(out, 1, (int64_t)space);
    return start;
}

static void put_space(buffer *out, const gcspy_model *model, size_t id) {
    const gcspy_space *space = &model->spaces.items[id];
    size_t start = 0;
    if (space->was_resized) {
        start = wire_begin_command(out, COMMAND_SPACE);
        descriptor_put(out, model, id);
        wire_end_command(out, start);
    }
    /* The Swing client may redraw between two messages, and then needs a percentage's maximum to be there. */
    size_t count = space->streams.count;
    for (size_t turn = 0; turn < 2 * count; turn++) {
        size_t i = turn < count ? turn : turn - count;
        const gcspy_stream *stream = &space->streams.items[i];
        if ((stream->presentation == HL_GCSPY_PERCENT_VAR) != (turn >= count)) continue;
        start = begin_for_space(out, COMMAND_STREAM, id);
        wire_put(out, 1, (int64_t)i);
        put_values(out, space, stream);
        wire_end_command(out, start);

        start = begin_for_space(out, COMMAND_SUMMARY, id);
        wire_put(out, 1, (int64_t)i);
        put_int_array(out, stream->summary, stream->summary_count);
        wire_end_command(out, start);
    }
    start = begin_for_space(out, COMMAND_SPACE_INFO, id);
    wire_put_string(out, space->info ? space->info : "");
    wire_end_command(out, start);

    start = begin_for_space(out, COMMAND_CONTROL, id);
    put_controls(out, space);
    wire_end_command(out, start);
}

void updates_put_counts(buffer *out, const gcspy_model *model) {
    size_t start = wire_begin_command(out, COMMAND_EVENT_COUNT);
    put_int_array(out, model->event_counts, model->event_names.count);
    wire_end_command(out, start);
}

void updates_put_event(buffer *out, gcspy_model *model, const gcspy_event *event) {
    for (size_t i = 0; i < model->spaces.count; i++) {
        gcspy_space *space = &model->spaces.items[i];
        if (space->has_changed) put_space(out, model, i);
        space->has_changed = space->was_resized = false;
    }
    updates_put_counts(out, model);
    size_t start = wire_begin_command(out, COMMAND_EVENT);
    put_event(out, event);
    wire_end_command(out, start);
}

static void take_space_command(gcspy_model *model, int32_t command, cursor *in) {
    gcspy_space *space = take_space_id(in, model);
    if (!space) return;
    if (command == COMMAND_CONTROL) {
        take_controls(in, space);
    } else if (command == COMMAND_SPACE_INFO) {
        if (!model_set_text(&space->info, wire_take_string(in))) cursor_fail(in);
        space->has_changed = true;
    } else {
        gcspy_stream *stream = take_stream_id(in, space);
        if (stream && command == COMMAND_STREAM) take_values(in, stream->width, space, stream);
        if (stream && command == COMMAND_SUMMARY) take_summary(in, space, stream);
    }
}

/* False if the reading is to end. */
static bool take_command(update_reader *reader, cursor *in) {
    int32_t command = wire_take(in, 1);
    switch (command) {
    case COMMAND_PAUSE: return !reader->on_pause || reader->on_pause(reader->context);
    case COMMAND_SHUTDOWN: reader->stage = SHUT_DOWN; return false;
    case COMMAND_SPACE: descriptor_take(in, &reader->model, false); break;
    case COMMAND_EVENT_COUNT:
        take_event_counts(in, &reader->model);
        if (reader->on_counts) reader->on_counts(reader->context);
        break;
    case COMMAND_STREAM:
    case COMMAND_SUMMARY:
    case COMMAND_CONTROL:
    case COMMAND_SPACE_INFO: take_space_command(&reader->model, command, in); break;
    case COMMAND_EVENT: {
        gcspy_event event = take_event(in, &reader->model);
        return in->failed || !reader->on_event || reader->on_event(reader->context, &reader->model, &event);
    }
    default: cursor_fail(in);
    }
    return true;
}

static bool take_handshake(update_reader *reader, cursor body, hl_error *error) {
    if (reader->stage == AWAITING_HELLO) {
        if (!wire_take_greeting(&body)) return fail(error, HL_WRONG_KIND, "this is not a GCspy server");
        if (!model_set_text(&reader->model.name, wire_take_string(&body))) return fail_memory(error);
        reader->stage = AWAITING_BOOT;
    } else if (reader->stage == AWAITING_BOOT) {
        reader->spaces_to_come = boot_take(&body, &reader->model);
        reader->stage = AWAITING_SPACES;
    } else {
        descriptor_take(&body, &reader->model, true);
        reader->spaces_to_come--;
    }
    if (body.failed || cursor_left(&body) > 0) {
        return fail(error, HL_DAMAGED, "the description of the spaces is malformed, or has over %d values",
                    MODEL_MAX_VALUES);
    }
    if (reader->stage != AWAITING_SPACES || reader->spaces_to_come > 0) return true;
    reader->stage = BOOTED;
    return !reader->on_boot || reader->on_boot(reader->context, &reader->model);
}

bool updates_take(update_reader *reader, cursor body, hl_error *error) {
    if (reader->stage < BOOTED) return take_handshake(reader, body, error);
    cursor commands = wire_commands_in(body);
    while (cursor_left(&commands) > 0) {
        if (!take_command(reader, &commands)) return false;
    }
    return !commands.failed || fail(error, HL_DAMAGED, "the server sent a malformed command");
}
