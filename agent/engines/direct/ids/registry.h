/* What the stamps in a JVM's headers mean. They outlast a recording, and so does this. A later recording may
 * come from another copy of the agent, so it lies in a named mapping that any copy can find. */
#ifndef AGENT_ENGINES_DIRECT_IDS_REGISTRY_H
#define AGENT_ENGINES_DIRECT_IDS_REGISTRY_H

#include "agent/engines/direct/hotspot/header.h"
#include "agent/engines/direct/hotspot/proof.h"
#include "agent/engines/direct/ids/short_ids.h"
#include "agent/engines/direct/ids/side_table.h"

/* Raise it with any change to the members below, or to the meaning of a stamp. Version 1 differs only in its
 * hashes, and a JVM that has it keeps it. */
enum { REGISTRY_VERSION = 2 };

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

/* Whether an earlier recording has written to this JVM's headers. */
bool registry_has_ids(void);

static inline bool has_third_round(const registry *registered) {
    return registered->version > 1;
}

/* 0 unless the header is stamped or in the side table. */
static inline uint32_t registry_short_id(const registry *registered, header_state state, uint32_t hash) {
    if (state == HEADER_STAMPED) return hash_to_short_id(hash, has_third_round(registered));
    return state == HEADER_IN_TABLE ? side_table_short_id(&registered->table, hash) : 0;
}

/* Likewise. `hint` is as for long_id_of. */
static inline hl_id registry_id(const registry *registered, const hotspot *spot, uint64_t header,
                                size_t *hint) {
    uint32_t short_id =
        registry_short_id(registered, header_state_of(spot, header), header_hash(spot, header));
    return short_id ? long_id_of(&registered->short_ids, short_id, hint) : 0;
}

#endif
