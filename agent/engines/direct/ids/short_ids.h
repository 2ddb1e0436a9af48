/* A header has room for 31 bits, and an id is longer. So each object gets a *short id*, a number that no
 * other object in the heap has, and this table gives the id of each short id. Short ids and ids are both
 * handed out in order, so the table is a few runs. A short id is used again only once a pass over the whole
 * heap has missed it. */
#ifndef AGENT_ENGINES_DIRECT_IDS_SHORT_IDS_H
#define AGENT_ENGINES_DIRECT_IDS_SHORT_IDS_H

#include "base/containers/id_set.h"

#include <heaplapse/events.h>

enum { LAST_SHORT_ID = INT32_MAX };

typedef struct short_id_range {
    uint32_t first;
    uint32_t count;
    hl_id first_id;
} short_id_range;

/* In order of short id. Zeroed to begin with. */
typedef ARRAY(short_id_range) short_id_ranges;

uint64_t short_ids_left(const short_id_ranges *table);

/* Adds so many free short ids, for the ids from `first_id`, to the table and to `fresh`. That many must be
 * left. False if memory is short. */
bool short_ids_allot(short_id_ranges *table, uint64_t count, hl_id first_id, short_id_ranges *fresh);

/* A free short id for one id that was given earlier. 0 if memory is short or the last short id is taken. */
uint32_t short_ids_bind(short_id_ranges *table, hl_id id);

/* Frees all others. False if memory is short. */
bool short_ids_keep(short_id_ranges *table, id_set *kept);

/* 0 if it is free. `hint` is any run's position, and speeds up a series of near ones. */
hl_id long_id_search(const short_id_ranges *table, uint32_t short_id, size_t *hint);

static inline hl_id long_id_of(const short_id_ranges *table, uint32_t short_id, size_t *hint) {
    const short_id_range *run = *hint < table->count ? &table->items[*hint] : NULL;
    return run && short_id - run->first < run->count ? run->first_id + (short_id - run->first)
                                                     : long_id_search(table, short_id, hint);
}

/* Deals out fresh short ids. */
typedef struct short_id_iterator {
    const short_id_range *run;
    uint32_t next;
} short_id_iterator;

/* It starts after so many of them, which must be fewer than all. */
short_id_iterator short_id_iterator_from(const short_id_ranges *fresh, uint64_t skipped);

static inline uint32_t short_id_take(short_id_iterator *iterator) {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a stretch that wants a short id has an iterator
    if (iterator->next - iterator->run->first == iterator->run->count)
        iterator->next = (++iterator->run)->first;
    return iterator->next++;
}

/* A stamped object's identity hash is its short id, shuffled one to one so that it looks random. 0 stays 0.
 * HashMap's h ^ h >>> 16 undoes the end of the second round, so there is a third, unless the JVM's headers
 * were first stamped without it. */
static inline uint32_t short_id_to_hash(uint32_t bits, bool has_third_round) {
    bits = bits * UINT32_C(0x6d2b79f5) & INT32_MAX;
    bits ^= bits >> 16;
    bits = bits * UINT32_C(0x2c1b3c6d) & INT32_MAX;
    bits ^= bits >> 16;
    if (!has_third_round) return bits;
    bits = bits * UINT32_C(0x297a2d39) & INT32_MAX;
    return bits ^ bits >> 13;
}

static inline uint32_t hash_to_short_id(uint32_t bits, bool has_third_round) {
    if (has_third_round) bits = (bits ^ bits >> 13 ^ bits >> 26) * UINT32_C(0x0cf0b109) & INT32_MAX;
    bits ^= bits >> 16;
    bits = bits * UINT32_C(0x64ea2d65) & INT32_MAX;
    bits ^= bits >> 16;
    return bits * UINT32_C(0x5c58aa5d) & INT32_MAX;
}

#endif
