/* Weak references to the few objects that have tags under the direct engine: classes, loaders, and objects
 * whose hash another has claimed. A pause finds their addresses through these, and hands further objects over
 * to JNI by pointing spare ones at them. */
#ifndef AGENT_ENGINES_DIRECT_IDS_PINS_H
#define AGENT_ENGINES_DIRECT_IDS_PINS_H

#include "agent/engines/direct/hotspot/layout.h"
#include "agent/jvm/identity.h"
#include "base/containers/id_map.h"

#include <stdatomic.h>

typedef struct pin {
    jweak handle;
    uint64_t tag;
} pin;

/* Zeroed to begin with. */
typedef struct pins {
    ARRAY(pin) all;
    ARRAY(jweak) spares;
    atomic_size_t spares_wanted; /* in the latest pause; it may be more than there were */
    id_map by_address;           /* position + 1, as of the latest pause */
} pins;

/* A tag_observer's function, whose context is the pins. */
bool pins_add(void *context, const jvm *vm, jobject object, uint64_t tag);
void pins_free(pins *set, const jvm *vm);

/* Before a pause: forgets those that have died, and makes spares. False if memory is short. */
bool pins_prepare(pins *set, const jvm *vm, size_t spare_count);

/* After it, once the spares have been read. */
void pins_drop_spares(pins *set, const jvm *vm);

/* As a pause begins. False if memory is short. */
bool pins_locate(pins *set);

/* During a pause, on any thread. Returns the spare's position, which is past the end if none was left. */
size_t pins_lend(pins *set, address object);

/* Null if it has none. */
static inline const pin *pin_at(const pins *set, address object) {
    uint64_t position = id_map_get(&set->by_address, object);
    return position ? &set->all.items[position - 1] : NULL;
}

#endif
