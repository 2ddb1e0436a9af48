#include "agent/calls/counting/chains.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 16 };

static chain_node **bucket_of(const chains *table, const chain_node *node) {
    return &table->buckets[hash_mix(node->key) & (table->capacity - 1)];
}

static void link_in(const chains *table, chain_node *node) {
    node->next = *bucket_of(table, node);
    *bucket_of(table, node) = node;
}

static void grow(chains *table) {
    chains larger = {.capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY,
                     .count = table->count};
    larger.buckets = calloc(larger.capacity, sizeof *larger.buckets);
    if (!larger.buckets) return;
    for (size_t i = 0; i < table->capacity; i++) {
        for (chain_node *node = table->buckets[i], *next = NULL; node; node = next) {
            next = node->next;
            link_in(&larger, node);
        }
    }
    free(table->buckets);
    *table = larger;
}

bool chains_add(chains *table, chain_node *node) {
    if (table->count >= table->capacity) grow(table);
    if (!table->buckets) return false;
    link_in(table, node);
    table->count++;
    return true;
}

void chains_remove(chains *table, const chain_node *node) {
    chain_node **place = bucket_of(table, node);
    while (*place != node) place = &(*place)->next;
    *place = node->next;
    table->count--;
}

void chains_free(chains *table) {
    free(table->buckets);
    *table = (chains){0};
}
