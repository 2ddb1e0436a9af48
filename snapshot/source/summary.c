#include "snapshot/source/summary.h"

#include "format/events/hub.h"
#include "hprof/import.h"

#include <string.h>

static hl_flow on_recording(void *context, const hl_recording *event) {
    summary *result = context;
    result->start_ms = event->start_ms;
    result->pid = event->pid;
    for (size_t i = 0; i < event->property_count; i++) {
        hl_property property = event->properties[i];
        if (!string_store_keep(&result->strings, &property.key) ||
            !string_store_keep(&result->strings, &property.value) ||
            !array_push(&result->properties, property)) {
            return HL_STOP;
        }
    }
    return HL_CONTINUE;
}

static hl_flow on_dump_begin(void *context, const hl_dump *event) {
    summary *result = context;
    result->current = (dump_summary){.begin = *event};
    return flow_of(string_store_keep(&result->strings, &result->current.begin.label) &&
                   string_store_keep(&result->strings, &result->current.begin.trigger) &&
                   string_store_keep(&result->strings, &result->current.begin.engine));
}

static hl_flow on_resources(void *context, const hl_resources *event) {
    summary *result = context;
    result->current.has_resources = true;
    result->current.resources = *event;
    return HL_CONTINUE;
}

static hl_flow on_dump_end(void *context, const hl_dump_end *event) {
    summary *result = context;
    result->current.end = *event;
    return flow_of(array_push(&result->dumps, result->current));
}

static hl_flow on_dump_abandoned(void *context, const hl_dump_abandoned *event) {
    summary *result = context;
    hl_dump_abandoned copy = *event;
    return flow_of(string_store_keep(&result->strings, &copy.reason) && array_push(&result->abandoned, copy));
}

static hl_flow on_recording_end(void *context, const hl_recording_end *event) {
    summary *result = context;
    hl_recording_end copy = *event;
    if (!string_store_keep(&result->strings, &copy.reason)) return HL_STOP;
    result->end = copy;
    return HL_CONTINUE;
}

hl_listener summary_listener(summary *result) {
    return (hl_listener){.struct_size = sizeof(hl_listener),
                         .context = result,
                         .recording = on_recording,
                         .dump_begin = on_dump_begin,
                         .resources = on_resources,
                         .dump_end = on_dump_end,
                         .dump_abandoned = on_dump_abandoned,
                         .recording_end = on_recording_end};
}

const char *summary_property(const summary *result, const char *key) {
    for (size_t i = 0; i < result->properties.count; i++) {
        if (strcmp(result->properties.items[i].key, key) == 0) return result->properties.items[i].value;
    }
    return "";
}

bool summary_has_identity(const summary *result) {
    return result->dumps.count == 0 || strcmp(result->dumps.items[0].begin.engine, HPROF_ENGINE) != 0;
}

void summary_free(summary *result) {
    array_free(&result->properties);
    array_free(&result->dumps);
    array_free(&result->abandoned);
    string_store_free(&result->strings);
}
