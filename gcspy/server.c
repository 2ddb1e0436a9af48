#include "gcspy/server.h"

#include "base/os/clock.h"
#include "base/os/quiet_thread.h"
#include "gcspy/updates.h"

#include <errno.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { DEFAULT_MAX_HOLD_MS = 60000, DEFAULT_TIMEOUT_MS = 5000, MAX_BACKLOG_BYTES = 4 << 20 };

void server_notify(hl_gcspy *server) {
    pthread_cond_broadcast(&server->changed);
    if (server->wake_fd >= 0) eventfd_write(server->wake_fd, 1);
}

uint64_t server_clock_ms(const hl_gcspy *server) {
    return server->is_replay ? server->replay_ms : monotonic_ns() / MILLISECOND;
}

void server_log(const hl_gcspy *server, const char *message) {
    if (server->config.log) server->config.log(server->config.context, message);
}

static bool open_server(hl_gcspy *server, const hl_gcspy_config *config, hl_error *error) {
    if (config->struct_size < sizeof *config || !config->address) {
        errno = EINVAL;
        return fail(error, HL_INVALID, "a GCspy server's configuration needs its struct_size and an address");
    }
    server->config = *config;
    server->config.address = server->config.name = server->config.info = NULL;
    if (config->max_hold_ms == 0) server->config.max_hold_ms = DEFAULT_MAX_HOLD_MS;
    if (config->timeout_ms == 0) server->config.timeout_ms = DEFAULT_TIMEOUT_MS;
    server->listener = socket_listen(config->address, error);
    if (server->listener < 0) return false;
    server->address = socket_own_address(server->listener);
    server->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (server->wake_fd < 0) return fail(error, HL_IO_ERROR, "cannot make an eventfd: %s", strerror(errno));
    if (!spaces_name_server(&server->model, config->name, config->info)) return fail_memory(error);
    server->has_thread =
        quiet_thread_start(&server->thread, "heaplapse-gcspy", connection_serve, server, error);
    return server->has_thread;
}

hl_gcspy *server_create_unheard(void) {
    hl_gcspy *server = calloc(1, sizeof *server);
    if (!server) return NULL;
    server->listener = server->wake_fd = -1;
    pthread_mutex_init(&server->lock, NULL);
    condition_init(&server->changed);
    return server;
}

hl_gcspy *hl_gcspy_create(const hl_gcspy_config *config, hl_error *error) {
    hl_error ignored;
    if (!error) error = &ignored;
    *error = (hl_error){0};
    hl_gcspy *server = server_create_unheard();
    if (!server) {
        (void)fail_memory(error);
        return NULL;
    }
    if (open_server(server, config, error)) return server;
    int problem = errno;
    hl_gcspy_free(server);
    errno = problem;
    return NULL;
}

void hl_gcspy_free(hl_gcspy *server) {
    if (!server) return;
    if (server->has_thread) {
        pthread_mutex_lock(&server->lock);
        server->is_closing = true;
        server_notify(server);
        pthread_mutex_unlock(&server->lock);
        pthread_join(server->thread, NULL);
    }
    if (server->listener >= 0) close(server->listener);
    if (server->wake_fd >= 0) close(server->wake_fd);
    model_free(&server->model);
    pthread_cond_destroy(&server->changed);
    pthread_mutex_destroy(&server->lock);
    free(server);
}

const char *hl_gcspy_address(const hl_gcspy *server) {
    return server->address.text;
}

hl_status hl_gcspy_start(hl_gcspy *server) {
    pthread_mutex_lock(&server->lock);
    const gcspy_model *model = &server->model;
    bool ok = model->spaces.count > 0 && model->event_names.count > 0;
    for (size_t i = 0; i < model->spaces.count; i++) {
        const gcspy_space *space = &model->spaces.items[i];
        ok &= space->streams.count > 0;
        for (size_t at = 0; at < space->streams.count; at++) {
            const gcspy_stream *stream = &space->streams.items[at];
            ok &= stream->presentation != HL_GCSPY_PERCENT_VAR || stream->max_stream < space->streams.count;
        }
    }
    server->is_started = ok;
    server_notify(server);
    pthread_mutex_unlock(&server->lock);
    return ok ? HL_OK : HL_INVALID;
}

static bool is_far_behind(const gcspy_client *client) {
    return client->outbox.size - client->sent > MAX_BACKLOG_BYTES;
}

static bool passes_filter(const hl_gcspy *server, int event) {
    if (!server->client.is_connected || (size_t)event >= server->model.event_names.count) return false;
    const event_filter *filter = &server->client.wishes.filters[event];
    return filter->is_enabled && (uint32_t)server->model.event_counts[event] % filter->period == 0;
}

bool hl_gcspy_wants(hl_gcspy *server, int event) {
    pthread_mutex_lock(&server->lock);
    bool wants = passes_filter(server, event);
    pthread_mutex_unlock(&server->lock);
    return wants;
}

static void transmit(hl_gcspy *server, int event, uint32_t gathering_ms) {
    gcspy_client *client = &server->client;
    uint64_t now = server_clock_ms(server);
    int64_t elapsed = now > server->resumed_ms ? clamp_to_int32((int64_t)(now - server->resumed_ms)) : 0;
    gcspy_event described = {(uint32_t)event, (int32_t)elapsed,
                             (int32_t)(gathering_ms < elapsed ? gathering_ms : elapsed)};
    updates_put_event(&client->outbox, &server->model, &described);
    server->resumed_ms = now;

    const event_filter *filter = &client->wishes.filters[event];
    client->delay_ms = filter->delay_ms;
    if (client->wishes.steps > 0) client->wishes.steps--;
    if (filter->pauses) {
        client->wishes.wants_pause = client->wishes.awaits_confirmation = true;
        client->wishes.steps = 0;
    }
    server_notify(server);
}

hl_status hl_gcspy_send(hl_gcspy *server, int event, uint32_t gathering_ms) {
    if ((size_t)event >= server->model.event_names.count) return HL_INVALID;
    pthread_mutex_lock(&server->lock);
    while (server->is_replay && server->client.is_connected && is_far_behind(&server->client)) {
        pthread_cond_wait(&server->changed, &server->lock);
    }
    bool is_sent = passes_filter(server, event) && !is_far_behind(&server->client);
    int32_t *count = &server->model.event_counts[event];
    *count = *count == INT32_MAX ? 0 : *count + 1;
    if (is_sent) transmit(server, event, gathering_ms);
    pthread_mutex_unlock(&server->lock);
    return HL_OK;
}

static bool is_paused(const gcspy_client *client) {
    return client->wishes.wants_pause && client->wishes.steps == 0;
}

address_text server_client_address(hl_gcspy *server) {
    pthread_mutex_lock(&server->lock);
    address_text address = server->client.is_connected ? server->client.address : (address_text){""};
    pthread_mutex_unlock(&server->lock);
    return address;
}

static bool wants_hold(const hl_gcspy *server) {
    const gcspy_client *client = &server->client;
    return client->is_connected && !server->is_interrupted && (is_paused(client) || client->delay_ms > 0);
}

static void cancel_hold(gcspy_client *client) {
    client->wishes.wants_pause = client->wishes.awaits_confirmation = false;
    client->delay_ms = 0;
}

static uint64_t after_ms(uint64_t start, uint64_t ms) {
    return ms < (UINT64_MAX - start) / MILLISECOND ? start + ms * MILLISECOND : UINT64_MAX;
}

/* With the lock held. False if the time ran out. */
static bool wait_out_hold(hl_gcspy *server) {
    gcspy_client *client = &server->client;
    uint64_t start = monotonic_ns();
    uint64_t limit = after_ms(start, server->config.max_hold_ms);
    for (uint64_t now = start; wants_hold(server); now = monotonic_ns()) {
        uint64_t delay_end = after_ms(start, client->delay_ms);
        if (now >= limit) {
            cancel_hold(client);
            updates_put_counts(&client->outbox, &server->model);
            server_notify(server);
            return false;
        }
        if (now >= delay_end) client->delay_ms = 0;
        if (client->delay_ms == 0 && client->wishes.awaits_confirmation) {
            wire_put_bare_command(&client->outbox, COMMAND_PAUSE);
            client->wishes.awaits_confirmation = false;
            server_notify(server);
        }
        uint64_t until = client->delay_ms > 0 ? delay_end : now + 60 * SECOND;
        if (wants_hold(server))
            condition_wait_until(&server->changed, &server->lock, until < limit ? until : limit);
    }
    return true;
}

void hl_gcspy_safe_point(hl_gcspy *server) {
    const hl_gcspy_config *config = &server->config;
    pthread_mutex_lock(&server->lock);
    bool is_wanted = wants_hold(server);
    bool is_allowed = server->client.may_pause;
    pthread_mutex_unlock(&server->lock);
    if (!is_wanted) return;

    bool is_held = is_allowed && (!config->hold || config->hold(config->context));
    pthread_mutex_lock(&server->lock);
    if (!is_held) cancel_hold(&server->client);
    bool ran_out = is_held && !wait_out_hold(server);
    if (is_held) server->resumed_ms = server_clock_ms(server);
    pthread_mutex_unlock(&server->lock);
    if (is_held && config->release) config->release(config->context);
    if (ran_out) server_log(server, "a GCspy client's pause ran out, and the program goes on");
    if (!is_allowed) server_log(server, "a remote GCspy client may not pause or delay the program");
}

bool hl_gcspy_wait_for_client(hl_gcspy *server) {
    pthread_mutex_lock(&server->lock);
    while (server->is_started && !server->client.is_connected && !server->is_interrupted) {
        pthread_cond_wait(&server->changed, &server->lock);
    }
    bool is_connected = server->client.is_connected;
    pthread_mutex_unlock(&server->lock);
    return is_connected;
}

void hl_gcspy_interrupt(hl_gcspy *server) {
    pthread_mutex_lock(&server->lock);
    server->is_interrupted = true;
    pthread_cond_broadcast(&server->changed);
    pthread_mutex_unlock(&server->lock);
}
