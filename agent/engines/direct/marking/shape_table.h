/* The shapes that one pause has met. None outlasts its dump, so no unloaded or redefined class makes one
 * stale. */
#ifndef AGENT_ENGINES_DIRECT_MARKING_SHAPE_TABLE_H
#define AGENT_ENGINES_DIRECT_MARKING_SHAPE_TABLE_H

#include "agent/engines/direct/hotspot/shape.h"
#include "base/containers/array.h"
#include "base/containers/id_map.h"

#include <pthread.h>

/* Initialise the lock, and zero the rest. */
typedef struct shape_table {
    pthread_mutex_t lock;
    ARRAY(shape *) shapes; /* by number */
    id_map by_klass;
} shape_table;

/* One thread's. Zeroed to begin with. */
enum { RECENT_SHAPE_BITS = 10 };
typedef struct shape_cache {
    struct {
        uint64_t klass_bits;
        const shape *form;
    } recent[1 << RECENT_SHAPE_BITS];
    id_map by_klass;
} shape_cache;

static inline size_t recent_slot(uint64_t klass_bits) {
    return (uint32_t)(klass_bits ^ klass_bits >> 42) * UINT32_C(0x9e3779b1) >> (32 - RECENT_SHAPE_BITS);
}

/* Null unless it was used lately. */
static inline const shape *shape_cached(const shape_cache *cache, const hotspot *spot, address object) {
    uint64_t bits = klass_bits(spot, object);
    size_t slot = recent_slot(bits);
    return cache->recent[slot].klass_bits == bits ? cache->recent[slot].form : NULL;
}

/* On any thread. It fills the cache. Null if memory is short. */
const shape *shape_table_find(shape_table *table, shape_cache *cache, const hotspot *spot, address object);
void shape_table_free(shape_table *table);

#endif
