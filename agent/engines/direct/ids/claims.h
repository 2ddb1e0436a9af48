/* The side table: the tickets of objects that had a hash before we met them, by that hash. The first object
 * to claim a hash keeps it until a pass over the whole heap has missed it. */
#ifndef AGENT_ENGINES_DIRECT_IDS_CLAIMS_H
#define AGENT_ENGINES_DIRECT_IDS_CLAIMS_H

#include "base/containers/id_set.h"

#include <stdatomic.h>

/* Zeroed to begin with. */
typedef struct claims {
    _Atomic uint64_t *slots; /* hash << 32 | ticket */
    uint64_t capacity;
    uint64_t count; /* for the callers of claims_add to keep */
} claims;

/* The memory that claims_reserve would take. */
uint64_t claims_growth_bytes(const claims *table, uint64_t more);

/* Both are false if memory is short. The second frees the claims of all other tickets. */
bool claims_reserve(claims *table, uint64_t more);
bool claims_keep(claims *table, id_set *kept);

/* On any thread. False if the hash is taken, or there is no room. */
bool claims_add(claims *table, uint32_t hash, uint32_t ticket);

/* 0 if it has none. */
uint32_t claims_ticket(const claims *table, uint32_t hash);

static inline uint64_t claims_home(const claims *table, uint32_t hash) {
    return (hash_mix(hash) >> 32) * table->capacity >> 32;
}

#endif
