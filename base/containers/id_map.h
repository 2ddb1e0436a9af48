/* A hash map from nonzero 64-bit keys to 64-bit values. A zeroed map is empty. Each has a random seed, so
 * that no file can be made to collide in it. The order of its slots therefore differs from run to run, and
 * must not reach any output. */
#ifndef BASE_CONTAINERS_ID_MAP_H
#define BASE_CONTAINERS_ID_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct id_map_slot {
    uint64_t key;
    uint64_t value;
} id_map_slot;

typedef struct id_map {
    id_map_slot *slots;
    size_t capacity; /* 0 or a power of two */
    size_t count;
    uint64_t seed;
} id_map;

static inline uint64_t hash_mix(uint64_t value) {
    value *= UINT64_C(0x9e3779b97f4a7c15);
    return value ^ (value >> 32);
}

/* One nonzero key for two numbers. Two pairs share one about once in 2^63. */
static inline uint64_t pair_key(uint64_t first, uint64_t second) {
    return (hash_mix(hash_mix(first)) + second) << 1 | 1;
}

/* The same for a number and a text. */
static inline uint64_t text_key(uint64_t key, const char *text) {
    do key = hash_mix(hash_mix(key) + (uint8_t)*text + 1);
    while (*text++);
    return key | 1;
}

/* The slot that has the key, or the empty one where it belongs. The map must have slots. */
static inline id_map_slot *id_map_probe(const id_map *map, uint64_t key) {
    size_t mask = map->capacity - 1;
    size_t at = hash_mix(hash_mix(key ^ map->seed)) & mask;
    while (map->slots[at].key != key && map->slots[at].key != 0) at = (at + 1) & mask;
    return &map->slots[at];
}

/* 0 if the key is absent. */
static inline uint64_t id_map_get(const id_map *map, uint64_t key) {
    return map->count ? id_map_probe(map, key)->value : 0;
}

/* False if memory is short. */
bool id_map_put(id_map *map, uint64_t key, uint64_t value);
void id_map_free(id_map *map);

#endif
