/* A hash table of nodes that belong to its user. A zeroed one is empty. */
#ifndef AGENT_CALLS_COUNTING_CHAINS_H
#define AGENT_CALLS_COUNTING_CHAINS_H

#include "base/containers/id_map.h"

/* The first member of each item. Several may have one key. */
typedef struct chain_node {
    struct chain_node *next;
    uint64_t key;
} chain_node;

typedef struct chains {
    chain_node **buckets;
    size_t capacity; /* 0 or a power of two */
    size_t count;
} chains;

/* The first of the nodes among which those with this key are. */
static inline chain_node *chain_for(const chains *table, uint64_t key) {
    return table->count ? table->buckets[hash_mix(key) & (table->capacity - 1)] : NULL;
}

/* False if memory is short. */
bool chains_add(chains *table, chain_node *node);
void chains_remove(chains *table, const chain_node *node);
void chains_free(chains *table);

#endif
