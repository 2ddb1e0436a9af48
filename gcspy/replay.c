#include "gcspy/replay.h"

#include "base/os/clock.h"
#include "format/events/hub.h"
#include "gcspy/server.h"
#include "gcspy/trace.h"

void replay_begin(replay *player) {
    hl_gcspy *server = player->server;
    pthread_mutex_lock(&server->lock);
    gcspy_model emptied = {.name = server->model.name, .info = server->model.info};
    server->model.name = server->model.info = NULL;
    model_free(&server->model);
    server->model = emptied;
    server->is_replay = true;
    server->replay_ms = 0;
    pthread_mutex_unlock(&server->lock);
}

void replay_end(replay *player, bool stay) {
    hl_gcspy *server = player->server;
    pthread_mutex_lock(&server->lock);
    if (!stay && server->client.is_connected) server->client.wishes.wants_shutdown = true;
    server_notify(server);
    while (server->client.wishes.has_greeted) pthread_cond_wait(&server->changed, &server->lock);
    server->is_started = false;
    pthread_mutex_unlock(&server->lock);
}

static hl_flow set_clock(replay *player, uint64_t ms) {
    pthread_mutex_lock(&player->server->lock);
    player->server->replay_ms = ms;
    pthread_mutex_unlock(&player->server->lock);
    return HL_CONTINUE;
}

/* False if the client has gone. A client's first filters arrive in the wait before the first event. */
static bool linger(replay *player, uint64_t ns) {
    hl_gcspy *server = player->server;
    pthread_mutex_lock(&server->lock);
    for (uint64_t until = monotonic_ns() + ns;
         server->client.is_connected && !server->client.wishes.wants_pause && monotonic_ns() < until;) {
        condition_wait_until(&server->changed, &server->lock, until);
    }
    pthread_mutex_unlock(&server->lock);
    hl_gcspy_safe_point(server);
    pthread_mutex_lock(&server->lock);
    bool is_connected = server->client.is_connected;
    pthread_mutex_unlock(&server->lock);
    return is_connected;
}

static bool greet(replay *player) {
    return hl_gcspy_wait_for_client(player->server) && linger(player, player->pace_ns);
}

static hl_flow clock_recording(void *player, const hl_recording *event) {
    return set_clock(player, event->start_ms);
}

static hl_flow clock_dump_begin(void *context, const hl_dump *event) {
    replay *player = context;
    player->last_ms = event->time_ms;
    return HL_CONTINUE;
}

static hl_flow clock_dump_end(void *context, const hl_dump_end *event) {
    replay *player = context;
    return set_clock(player, player->last_ms + event->pause_ns / MILLISECOND);
}

static hl_flow clock_gc(void *player, const hl_gc *event) {
    return set_clock(player, event->time_us / 1000);
}

static hl_flow after_recording(void *player, const hl_recording *event) {
    (void)event;
    return flow_of(greet(player));
}

static hl_flow after_dump(void *context, const hl_dump_end *event) {
    (void)event;
    replay *player = context;
    return flow_of(linger(player, player->pace_ns));
}

static hl_flow after_gc(void *player, const hl_gc *event) {
    (void)event;
    return flow_of(linger(player, 0));
}

void replay_listeners(replay *player, hl_listener *before, hl_listener *after) {
    *before = (hl_listener){.struct_size = sizeof(hl_listener),
                            .context = player,
                            .recording = clock_recording,
                            .dump_begin = clock_dump_begin,
                            .dump_end = clock_dump_end,
                            .gc_begin = clock_gc,
                            .gc_end = clock_gc};
    *after = (hl_listener){.struct_size = sizeof(hl_listener),
                           .context = player,
                           .recording = after_recording,
                           .dump_end = after_dump,
                           .gc_begin = after_gc,
                           .gc_end = after_gc};
}

typedef struct trace_player {
    replay *player;
    update_reader mirror; /* of the trace's model, in the server */
    hl_error *error;
} trace_player;

/* The server's thread reads its model, so the trace is read into another and passed on as messages. */
static bool pass_on(trace_player *tape, buffer *messages) {
    hl_gcspy *server = tape->player->server;
    bool ok = !messages->failed || fail_memory(tape->error);
    pthread_mutex_lock(&server->lock);
    tape->mirror.model = server->model;
    for (cursor in = cursor_over(messages->bytes, messages->size); ok && cursor_left(&in) > 0;) {
        uint32_t length = wire_take_count(&in, WIRE_LENGTH_BYTES, WIRE_MAX_BODY);
        ok = (!in.failed || fail(tape->error, HL_OVER_LIMIT, "a space is too large for a GCspy client")) &&
             updates_take(&tape->mirror, cursor_over(in.at, length), tape->error);
        in.at += length;
    }
    server->model = tape->mirror.model;
    pthread_mutex_unlock(&server->lock);
    buffer_free(messages);
    return ok;
}

static bool on_trace_boot(void *context, gcspy_model *model) {
    trace_player *tape = context;
    buffer messages = {0};
    updates_put_handshake(&messages, model);
    return pass_on(tape, &messages) &&
           (hl_gcspy_start(tape->player->server) == HL_OK ||
            fail(tape->error, HL_DAMAGED, "the trace has nothing to show")) &&
           greet(tape->player);
}

static bool on_trace_event(void *context, gcspy_model *model, const gcspy_event *event) {
    trace_player *tape = context;
    replay *player = tape->player;
    bool is_new_picture = false;
    for (size_t i = 0; i < model->spaces.count; i++) is_new_picture |= model->spaces.items[i].has_changed;
    /* The server counts the event once more. */
    int32_t count = model->event_counts[event->id];
    model->event_counts[event->id] = count > 0 ? count - 1 : 0;
    buffer messages = {0};
    updates_put_event(&messages, model, event);
    model->event_counts[event->id] = count;
    if (!pass_on(tape, &messages)) return false;
    player->last_ms += event->elapsed_ms > 0 ? (uint64_t)event->elapsed_ms : 0;
    set_clock(player, player->last_ms);
    hl_gcspy_send(player->server, (int)event->id,
                  event->compensation_ms > 0 ? (uint32_t)event->compensation_ms : 0);
    return linger(player, is_new_picture ? player->pace_ns : 0);
}

bool replay_trace(replay *player, FILE *trace, hl_error *error) {
    trace_player tape = {.player = player, .error = error};
    update_reader reader = {.context = &tape, .on_boot = on_trace_boot, .on_event = on_trace_event};
    player->last_ms = 0;
    bool ok = trace_read(trace, &reader, error);
    model_free(&reader.model);
    return ok;
}
