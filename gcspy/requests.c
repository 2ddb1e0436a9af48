#include "gcspy/requests.h"

#include "base/containers/array.h"

static void ask_for_pause(client_wishes *wishes) {
    wishes->wants_pause = wishes->awaits_confirmation = true;
    wishes->steps = 0;
}

static bool take_hello(client_wishes *wishes, cursor body) {
    if (!wire_take_greeting(&body)) return false;
    if (wire_take(&body, 1) == 1) ask_for_pause(wishes);
    for (size_t i = 0; i < COUNT_OF(wishes->filters); i++)
        wishes->filters[i] = (event_filter){.is_enabled = true, .period = 1};
    wishes->has_greeted = !body.failed && cursor_left(&body) == 0;
    return wishes->has_greeted;
}

static void take_filters(client_wishes *wishes, cursor *in, size_t event_count) {
    if (wire_take_count(in, 2, event_count) != event_count) cursor_fail(in);
    for (size_t i = 0; i < event_count && !in->failed; i++) {
        event_filter filter = {.is_enabled = wire_take(in, 1) == 1};
        filter.delay_ms = wire_take_count(in, 4, MAX_DELAY_MS);
        filter.pauses = wire_take(in, 1) == 1;
        filter.period = wire_take_count(in, 4, INT32_MAX);
        if (filter.period == 0) cursor_fail(in);
        if (!in->failed) wishes->filters[i] = filter;
    }
}

bool requests_take(client_wishes *wishes, cursor body, size_t event_count) {
    if (!wishes->has_greeted) return take_hello(wishes, body);
    cursor in = wire_commands_in(body);
    while (cursor_left(&in) > 0) {
        switch (wire_take(&in, 1)) {
        case COMMAND_PAUSE_REQ: ask_for_pause(wishes); break;
        case COMMAND_RESTART: wishes->wants_pause = wishes->awaits_confirmation = false; break;
        case COMMAND_PLAY_ONE:
            /* After a pause has run out, the client still shows its step button. */
            wishes->steps = wishes->wants_pause ? wishes->steps + 1 : 1;
            wishes->wants_pause = true;
            break;
        case COMMAND_SHUTDOWN_REQ: wishes->wants_shutdown = true; break;
        case COMMAND_EVENT_FILTERS: take_filters(wishes, &in, event_count); break;
        default: cursor_fail(&in);
        }
    }
    return !in.failed;
}

void requests_put_hello(buffer *out, bool pauses) {
    size_t start = wire_begin_message(out);
    wire_put_greeting(out);
    wire_put(out, 1, pauses);
    wire_end_message(out, start);
}

void requests_put_filters(buffer *out, const event_filter *filters, size_t count) {
    size_t start = wire_begin_command(out, COMMAND_EVENT_FILTERS);
    wire_put(out, 2, (int64_t)count);
    for (const event_filter *each = filters; each < filters + count; each++) {
        wire_put(out, 1, each->is_enabled);
        wire_put(out, 4, each->delay_ms);
        wire_put(out, 1, each->pauses);
        wire_put(out, 4, each->period);
    }
    wire_end_command(out, start);
}
