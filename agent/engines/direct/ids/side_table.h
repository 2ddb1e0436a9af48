/* The side table: the short ids of objects that had a hash before we met them, by that hash. The first object
 * with a hash keeps the entry until a pass over the whole heap has missed it. */
#ifndef AGENT_ENGINES_DIRECT_IDS_SIDE_TABLE_H
#define AGENT_ENGINES_DIRECT_IDS_SIDE_TABLE_H

#include "base/containers/id_set.h"

#include <stdatomic.h>

/* Zeroed to begin with. */
typedef struct side_table {
    _Atomic uint64_t *slots; /* hash << 32 | short id */
    uint64_t capacity;
    uint64_t count; /* for the callers of side_table_add to keep */
} side_table;

/* The memory that side_table_reserve would take. */
uint64_t side_table_growth_bytes(const side_table *table, uint64_t more);

/* False if memory is short. */
bool side_table_reserve(side_table *table, uint64_t more);

/* Fills a zeroed table with the entries of these hashes. False if memory is short. */
bool side_table_select(side_table *fresh, const side_table *table, const uint32_t *hashes, uint64_t count);
void side_table_free(side_table *table);

/* On any thread. False if the hash is taken, or there is no room. */
bool side_table_add(side_table *table, uint32_t hash, uint32_t short_id);

/* 0 if it has none. */
uint32_t side_table_short_id(const side_table *table, uint32_t hash);

/* Hashes are in the same order among any number of places. */
static inline uint64_t side_table_place(uint32_t hash, uint64_t places) {
    return (hash_mix(hash) >> 32) * places >> 32;
}

static inline uint64_t side_table_home(const side_table *table, uint32_t hash) {
    return side_table_place(hash, table->capacity);
}

#endif
