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

/* With a null set it keeps them all. */
static bool rebuild(side_table *table, uint64_t capacity, id_set *kept) {
    side_table fresh = {pages_create(capacity * sizeof *fresh.slots, HUGE_PAGES), capacity, 0};
    if (!fresh.slots) return false;
    for (uint64_t i = 0; i < table->capacity; i++) {
        uint64_t entry = table->slots[i];
        if (entry != 0 && (!kept || id_set_has(kept, (uint32_t)entry)))
            fresh.count += side_table_add(&fresh, (uint32_t)(entry >> 32), (uint32_t)entry);
    }
    pages_free((void *)table->slots, table->capacity * sizeof *table->slots);
    *table = fresh;
    return true;
}

bool side_table_reserve(side_table *table, uint64_t more) {
    return side_table_growth_bytes(table, more) == 0 ||
           rebuild(table, capacity_for(table->count + more), NULL);
}

bool side_table_keep(side_table *table, id_set *kept) {
    uint64_t count = 0;
    for (uint64_t i = 0; i < table->capacity; i++)
        count += table->slots[i] != 0 && id_set_has(kept, (uint32_t)table->slots[i]);
    return rebuild(table, capacity_for(count), kept);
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
