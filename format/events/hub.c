#include "format/events/hub.h"

#include <string.h>

hl_status hub_add(hub *to, const hl_listener *listener) {
    if (!listener || listener->struct_size < offsetof(hl_listener, recording) ||
        listener->struct_size % sizeof(void *) != 0) {
        return HL_INVALID;
    }
    /* The caller may have been compiled against a header with fewer callbacks, or more. */
    hl_listener copy = {0};
    memcpy(&copy, listener, listener->struct_size < sizeof copy ? listener->struct_size : sizeof copy);
    return array_push(&to->listeners, copy) ? HL_OK : HL_NO_MEMORY;
}

bool hub_wants_graph(const hub *to) {
    for (size_t i = 0; i < to->listeners.count; i++) {
        const hl_listener *each = &to->listeners.items[i];
        if (each->new_obj || each->surv_obj || each->ptr) return true;
    }
    return false;
}

bool hub_wants_calls(const hub *to) {
    for (size_t i = 0; i < to->listeners.count; i++) {
        const hl_listener *each = &to->listeners.items[i];
        if (each->class_calls || each->call || each->destruction || each->active_call) return true;
    }
    return false;
}

bool hub_wants_values(const hub *to) {
    for (size_t i = 0; i < to->listeners.count; i++) {
        if (to->listeners.items[i].value || to->listeners.items[i].array) return true;
    }
    return false;
}

void hub_free(hub *to) {
    array_free(&to->listeners);
}
