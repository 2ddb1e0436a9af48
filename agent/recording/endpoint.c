#include "agent/recording/endpoint.h"

#include "agent/jvm/log.h"
#include "agent/recording/agenda.h"
#include "base/os/clock.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

/* A port scanner must not fill the program's log. */
enum { MAX_MESSAGES = 20 };

static void on_message(void *context, const char *message) {
    endpoint *self = context;
    if (atomic_load(&self->messages) >= MAX_MESSAGES) return;
    bool is_last = atomic_fetch_add(&self->messages, 1) == MAX_MESSAGES - 1;
    log_line("%s%s", message, is_last ? "; no more GCspy messages follow" : "");
}

static bool hold(void *context) {
    endpoint *self = context;
    hl_error error = {0};
    if (self->holds > 0 || suspension_begin(&self->held, self->vm, &error)) return ++self->holds;
    char message[sizeof error.message + 64];
    snprintf(message, sizeof message, "GCspy cannot hold the program: %s", error.message);
    on_message(self, message);
    return false;
}

static void release(void *context) {
    endpoint *self = context;
    if (--self->holds == 0) suspension_end(&self->held, self->vm);
}

static void wake(void *context) {
    (void)context;
    agenda_nudge();
}

int endpoint_open(endpoint *self, const recording_options *options, hub *listeners, hl_error *error) {
    if (!*options->gcspy) return START_OK;
    char name[64];
    snprintf(name, sizeof name, "heaplapse, JVM %d", getpid());
    uint64_t max_hold = options->gcspy_max_hold_ns;
    hl_gcspy_config config = {
        .struct_size = sizeof config,
        .address = options->gcspy,
        .name = name,
        .info = options->gcspy_remote_pause ? "Tiles change at each heap dump."
                                            : "Tiles change at each heap dump.\nOnly a client on the "
                                              "JVM's machine can pause it; see gcspy-remote-pause.",
        .remote_may_pause = options->gcspy_remote_pause,
        .max_hold_ms = max_hold == UNLIMITED ? HL_GCSPY_FOREVER : max_hold / MILLISECOND + 1,
        .context = self,
        .hold = hold,
        .release = release,
        .wake = wake,
        .log = on_message};
    self->server = hl_gcspy_create(&config, error);
    if (!self->server) return error->status == HL_IO_ERROR ? START_GCSPY_ERROR + errno : START_NO_RESOURCES;
    agenda_set_endpoint(self->server);
    self->driver = hl_gcspy_driver_create(self->server);
    if (self->driver && hub_add(listeners, hl_gcspy_driver_listener(self->driver)) == HL_OK) return START_OK;
    (void)fail_memory(error);
    return START_NO_RESOURCES;
}

void endpoint_close(endpoint *self) {
    if (!self->server) return;
    agenda_set_endpoint(NULL);
    hl_gcspy_free(self->server);
    hl_gcspy_driver_free(self->driver);
}

void endpoint_await_client(endpoint *self, const jvm *vm, bool must_hold) {
    if (!self->server) return;
    self->vm = vm;
    log_line("the program waits for a GCspy client on %s", hl_gcspy_address(self->server));
    bool is_held = must_hold && hold(self);
    if (hl_gcspy_wait_for_client(self->server)) hl_gcspy_safe_point(self->server);
    if (is_held) release(self);
}

void endpoint_safe_point(endpoint *self, const jvm *vm) {
    self->vm = vm;
    if (self->server) hl_gcspy_safe_point(self->server);
}
