#include "base/containers/id_map.h"

#include "base/os/clock.h"

#include <stdlib.h>

static bool grow(id_map *map) {
    id_map larger = {.capacity = map->capacity ? map->capacity * 2 : 64, .count = map->count};
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots) return false;
    larger.seed = hash_mix(hash_mix((uintptr_t)larger.slots) + monotonic_ns());
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].key) *id_map_probe(&larger, map->slots[i].key) = map->slots[i];
    }
    free(map->slots);
    *map = larger;
    return true;
}

bool id_map_put(id_map *map, uint64_t key, uint64_t value) {
    if (map->count >= map->capacity / 2 && !grow(map)) return false;
    id_map_slot *slot = id_map_probe(map, key);
    map->count += slot->key == 0;
    *slot = (id_map_slot){key, value};
    return true;
}

void id_map_free(id_map *map) {
    free(map->slots);
    *map = (id_map){0};
}
