#include "analysis/gc/latency.h"

#include <stdio.h>
#include <string.h>

double band_start_ns(size_t band) {
    static const double starts[PAUSE_BANDS] = {0,   1e4, 2e4, 5e4, 1e5, 2e5, 5e5, 1e6, 2e6, 5e6,
                                               1e7, 2e7, 5e7, 1e8, 2e8, 5e8, 1e9, 2e9, 5e9, 1e10};
    return starts[band];
}

static uint64_t key_of(gc_type type, const char *kind, const char *cause) {
    return text_key(text_key(type, kind), cause);
}

static event_group *group_of(latency *self, const gc_event *event) {
    char full_kind[GC_NAME_BYTES];
    const char *kind = event->kind;
    const char *cause = event->type == GC_PAUSE || event->type == GC_CYCLE ? event->cause : "";
    if (event->is_full && !strstr(kind, "Full")) {
        snprintf(full_kind, sizeof full_kind, "%.70s, then full", kind);
        kind = full_kind;
    }
    uint64_t key = key_of(event->type, kind, cause);
    if (self->groups.count >= MOST_GROUPS && !id_map_get(&self->positions, key)) {
        kind = "(other kinds)";
        cause = "";
        key = key_of(event->type, kind, cause);
    }
    uint64_t position = id_map_get(&self->positions, key);
    if (position) return &self->groups.items[position - 1];
    if (!array_push(&self->groups, (event_group){.type = event->type}) ||
        !id_map_put(&self->positions, key, self->groups.count))
        return NULL;
    event_group *fresh = &self->groups.items[self->groups.count - 1];
    snprintf(fresh->kind, sizeof fresh->kind, "%s", kind);
    snprintf(fresh->cause, sizeof fresh->cause, "%s", cause);
    return fresh;
}

bool latency_add(latency *self, const gc_event *event, size_t *group) {
    event_group *found = group_of(self, event);
    if (!found) return false;
    *group = (size_t)(found - self->groups.items);
    found->count++;
    if (!isnan(event->ns) && !durations_add(&found->times, event->ns)) return false;
    if (event->type != GC_PAUSE) return true;
    size_t band = 0;
    while (band + 1 < PAUSE_BANDS && event->ns >= band_start_ns(band + 1)) band++;
    self->bands[band]++;
    return durations_add(&self->pauses, event->ns);
}

void latency_free(latency *self) {
    for (size_t i = 0; i < self->groups.count; i++) durations_free(&self->groups.items[i].times);
    array_free(&self->groups);
    id_map_free(&self->positions);
    durations_free(&self->pauses);
}
