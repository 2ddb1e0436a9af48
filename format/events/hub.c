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

/* Defines a function that says whether any listener, known as `each`, meets the condition. */
#define WANTS(name, condition)                                 \
    bool hub_wants_##name(const hub *to) {                     \
        for (size_t i = 0; i < to->listeners.count; i++) {     \
            const hl_listener *each = &to->listeners.items[i]; \
            if (condition) return true;                        \
        }                                                      \
        return false;                                          \
    }

WANTS(graph, each->new_obj || each->surv_obj || each->ptr || each->birth)
WANTS(survivors, each->surv_obj)
WANTS(pointers, each->ptr)
WANTS(calls, each->class_calls || each->call || each->destruction || each->active_call)
WANTS(values, each->value || each->array)

void hub_free(hub *to) {
    array_free(&to->listeners);
}
