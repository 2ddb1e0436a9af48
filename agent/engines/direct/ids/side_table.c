#include "agent/engines/direct/ids/side_table.h"

#include "base/os/pages.h"

enum { LEAST_CAPACITY = 1024 };

static uint64_t capacity_for(uint64_t count) {
    return LEAST_CAPACITY + count + count / 2;
}

uint64_t side_table_growth_bytes(const side_table *table, uint64_t more) {
    bool fits = table->slots && table->count + more <= table->capacity / 6 * 5;
    return fits ? 0 : capacity_for(table->count + more) * sizeof *table->slots;
}

/* For a table that has room, and that no other thread knows yet. */
static void put_absent(side_table *table, uint64_t entry) {
    uint64_t at = side_table_home(table, (uint32_t)(entry >> 32));
    while (atomic_load_explicit(&table->slots[at], memory_order_relaxed) != 0)
        at = at + 1 < table->capacity ? at + 1 : 0;
    atomic_store_explicit(&table->slots[at], entry, memory_order_relaxed);
    table->count++;
}

static bool create(side_table *table, uint64_t count) {
    *table = (side_table){.capacity = capacity_for(count)};
    table->slots = pages_create(table->capacity * sizeof *table->slots, HUGE_PAGES);
    if (table->slots) pages_touch((void *)table->slots, table->capacity * sizeof *table->slots);
    return table->slots != NULL;
}

void side_table_free(side_table *table) {
    pages_free((void *)table->slots, table->capacity * sizeof *table->slots);
    *table = (side_table){0};
}

/* Homes keep their order in a table of any size, so both are gone through from start to end. */
bool side_table_reserve(side_table *table, uint64_t more) {
    if (side_table_growth_bytes(table, more) == 0) return true;
    side_table fresh;
    if (!create(&fresh, table->count + more)) return false;
    for (uint64_t i = 0; i < table->capacity; i++) {
        uint64_t entry = atomic_load_explicit(&table->slots[i], memory_order_relaxed);
        if (entry != 0) put_absent(&fresh, entry);
    }
    side_table_free(table);
    *table = fresh;
    return true;
}

bool side_table_select(side_table *fresh, const side_table *table, const uint32_t *hashes, uint64_t count) {
    enum { LOOK_AHEAD = 16 };
    if (!create(fresh, count)) return false;
    for (uint64_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count) {
            __builtin_prefetch(&table->slots[side_table_home(table, hashes[i + LOOK_AHEAD])]);
            __builtin_prefetch(&fresh->slots[side_table_home(fresh, hashes[i + LOOK_AHEAD])], 1);
        }
        uint32_t short_id = side_table_short_id(table, hashes[i]);
        if (short_id != 0) put_absent(fresh, (uint64_t)hashes[i] << 32 | short_id);
    }
    return true;
}

bool side_table_add(side_table *table, uint32_t hash, uint32_t short_id) {
    uint64_t at = side_table_home(table, hash);
    for (uint64_t tried = 0; tried < table->capacity; tried++, at = at + 1 < table->capacity ? at + 1 : 0) {
        uint64_t entry = atomic_load_explicit(&table->slots[at], memory_order_relaxed);
        if (entry == 0 &&
            atomic_compare_exchange_strong(&table->slots[at], &entry, (uint64_t)hash << 32 | short_id))
            return true;
        if (entry >> 32 == hash) return false;
    }
    return false;
}

uint32_t side_table_short_id(const side_table *table, uint32_t hash) {
    uint64_t at = side_table_home(table, hash);
    for (uint64_t tried = 0; tried < table->capacity; tried++, at = at + 1 < table->capacity ? at + 1 : 0) {
        uint64_t entry = atomic_load_explicit(&table->slots[at], memory_order_relaxed);
        if (entry == 0 || entry >> 32 == hash) return (uint32_t)entry;
    }
    return 0;
}
