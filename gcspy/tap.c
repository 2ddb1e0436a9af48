#include "gcspy/tap.h"

#include "base/os/clock.h"
#include "format/events/hub.h"
#include "gcspy/driver/events.h"
#include "gcspy/server.h"

static hl_flow on_recording(void *context, const hl_recording *event) {
    tap *self = context;
    self->last_ms = event->start_ms;
    return flow_of(self->reader->on_boot(self->reader->context, &self->server->model));
}

static hl_flow pass_on(tap *self, uint32_t id, uint64_t time_ms, uint64_t gathering_ms) {
    int32_t elapsed =
        time_ms > self->last_ms ? clamp_to_int32((int64_t)((time_ms - self->last_ms) & INT64_MAX)) : 0;
    gcspy_event event = {id, elapsed, gathering_ms < (uint64_t)elapsed ? (int32_t)gathering_ms : elapsed};
    if (elapsed > 0) self->last_ms = time_ms;
    return flow_of(self->reader->on_event(self->reader->context, &self->server->model, &event));
}

static hl_flow on_dump_begin(void *context, const hl_dump *event) {
    ((tap *)context)->dump_ms = event->time_ms;
    return HL_CONTINUE;
}

static hl_flow on_dump_end(void *context, const hl_dump_end *event) {
    tap *self = context;
    return pass_on(self, EVENT_DUMP, self->dump_ms + event->pause_ns / MILLISECOND,
                   event->pause_ns / MILLISECOND);
}

static hl_flow on_gc_begin(void *context, const hl_gc *event) {
    return pass_on(context, EVENT_GC_START, event->time_us / 1000, 0);
}

static hl_flow on_gc_end(void *context, const hl_gc *event) {
    return pass_on(context, EVENT_GC_END, event->time_us / 1000, 0);
}

bool tap_open(tap *self, const update_reader *reader, const char *name) {
    *self = (tap){.reader = reader, .server = server_create_unheard()};
    if (!self->server || !spaces_name_server(&self->server->model, name, "")) return false;
    self->driver = hl_gcspy_driver_create(self->server);
    if (!self->driver) return false;
    self->listeners[0] = *hl_gcspy_driver_listener(self->driver);
    self->listeners[1] = (hl_listener){.struct_size = sizeof(hl_listener),
                                       .context = self,
                                       .recording = on_recording,
                                       .dump_begin = on_dump_begin,
                                       .dump_end = on_dump_end,
                                       .gc_begin = on_gc_begin,
                                       .gc_end = on_gc_end};
    return true;
}

void tap_close(tap *self) {
    hl_gcspy_driver_free(self->driver);
    hl_gcspy_free(self->server);
}
