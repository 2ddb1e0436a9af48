/* What the stamps in a JVM's headers mean. They outlast a recording, and so does this. A later recording may
 * come from another copy of the agent, so it lies in a named mapping that any copy can find. */
#ifndef AGENT_ENGINES_DIRECT_IDS_REGISTRY_H
#define AGENT_ENGINES_DIRECT_IDS_REGISTRY_H

#include "agent/engines/direct/hotspot/header.h"
#include "agent/engines/direct/hotspot/proof.h"
#include "agent/engines/direct/ids/short_ids.h"
#include "agent/engines/direct/ids/side_table.h"

/* Raise it with any change to the members below, or to the meaning of a stamp. */
enum { REGISTRY_VERSION = 1 };

typedef struct registry {
    uint64_t version;
    hl_id last_id; /* of any short id */
    short_id_ranges short_ids;
    side_table table;
} registry;

/* What must be settled before the engine may write to a header. */
typedef struct direct_setup {
    proven_layout layout;
    registry *registered;
} direct_setup;

/* Finds the registry, or begins it. */
direct_verdict registry_open(registry **registered);

/* 0 unless the header is stamped or in the side table. */
static inline uint32_t registry_short_id(const registry *registered, header_state state, uint32_t hash) {
    if (state == HEADER_STAMPED) return hash_to_short_id(hash);
    return state == HEADER_IN_TABLE ? side_table_short_id(&registered->table, hash) : 0;
}

/* During a pause. */
static inline uint32_t registry_short_id_of(const registry *registered, const hotspot *spot, address object) {
    uint64_t header = *header_of(spot, object);
    return registry_short_id(registered, header_state_of(spot, header), header_hash(spot, header));
}

#endif
