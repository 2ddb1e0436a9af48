/* The shapes that one pause has met. None outlasts its dump, so no unloaded or redefined class makes one
 * stale. */
#ifndef AGENT_DIRECT_SHAPE_TABLE_H
#define AGENT_DIRECT_SHAPE_TABLE_H

#include "agent/hotspot/shape.h"
#include "base/array.h"
#include "base/id_map.h"

#include <pthread.h>

/* Initialise the lock, and zero the rest. */
typedef struct shape_table {
    pthread_mutex_t lock;
    ARRAY(shape *) shapes; /* by number */
    id_map by_klass;
} shape_table;

/* Each thread has a cache of its own, a zeroed map to begin with. Null if it is not there yet. */
static inline const shape *shape_cached(const id_map *cache, address klass) {
    return memory_at(id_map_get(cache, klass));
}

/* On any thread. It fills the cache. Null if memory is short. */
const shape *shape_table_find(shape_table *table, id_map *cache, const hotspot *spot, address klass);
void shape_table_free(shape_table *table);

#endif
