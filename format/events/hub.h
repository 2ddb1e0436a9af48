/* Hands each event to any number of listeners. A zeroed hub has none. */
#ifndef FORMAT_EVENTS_HUB_H
#define FORMAT_EVENTS_HUB_H

#include "base/containers/array.h"

#include <heaplapse/listener.h>

typedef struct hub {
    ARRAY(hl_listener) listeners;
} hub;

hl_status hub_add(hub *to, const hl_listener *listener);
bool hub_wants_graph(const hub *to);
bool hub_wants_survivors(const hub *to);
bool hub_wants_pointers(const hub *to);
bool hub_wants_calls(const hub *to);
bool hub_wants_values(const hub *to);
void hub_free(hub *to);

static inline hl_flow flow_of(bool ok) {
    return ok ? HL_CONTINUE : HL_STOP;
}

/* hub_new_obj(to, event) and so on. False as soon as a listener asks to stop. */
#define HUB_NOTIFIER(name, type)                                                             \
    static inline bool hub_##name(const hub *to, const type *event) {                        \
        for (size_t i = 0; i < to->listeners.count; i++) {                                   \
            const hl_listener *each = &to->listeners.items[i];                               \
            if (each->name && each->name(each->context, event) != HL_CONTINUE) return false; \
        }                                                                                    \
        return true;                                                                         \
    }
HL_EVENTS(HUB_NOTIFIER)

#endif
