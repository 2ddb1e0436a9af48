#include "agent/engines/direct/ids/claims.h"

#include "base/os/pages.h"

enum { LEAST_CAPACITY = 1024 };

static uint64_t capacity_for(uint64_t count) {
    return LEAST_CAPACITY + count + count / 2;
}

uint64_t claims_growth_bytes(const claims *table, uint64_t more) {
    bool fits = table->slots && table->count + more <= table->capacity / 6 * 5;
    return fits ? 0 : capacity_for(table->count + more) * sizeof *table->slots;
}

/* With a null set it keeps them all. */
static bool rebuild(claims *table, uint64_t capacity, id_set *kept) {
    claims fresh = {pages_create(capacity * sizeof *fresh.slots, HUGE_PAGES), capacity, 0};
    if (!fresh.slots) return false;
    for (uint64_t i = 0; i < table->capacity; i++) {
        uint64_t entry = table->slots[i];
        if (entry != 0 && (!kept || id_set_has(kept, (uint32_t)entry)))
            fresh.count += claims_add(&fresh, (uint32_t)(entry >> 32), (uint32_t)entry);
    }
    pages_free((void *)table->slots, table->capacity * sizeof *table->slots);
    *table = fresh;
    return true;
}

bool claims_reserve(claims *table, uint64_t more) {
    return claims_growth_bytes(table, more) == 0 || rebuild(table, capacity_for(table->count + more), NULL);
}

bool claims_keep(claims *table, id_set *kept) {
    uint64_t count = 0;
    for (uint64_t i = 0; i < table->capacity; i++)
        count += table->slots[i] != 0 && id_set_has(kept, (uint32_t)table->slots[i]);
    return rebuild(table, capacity_for(count), kept);
}

bool claims_add(claims *table, uint32_t hash, uint32_t ticket) {
    uint64_t at = claims_home(table, hash);
    for (uint64_t tried = 0; tried < table->capacity; tried++, at = at + 1 < table->capacity ? at + 1 : 0) {
        uint64_t entry = atomic_load_explicit(&table->slots[at], memory_order_relaxed);
        if (entry == 0 &&
            atomic_compare_exchange_strong(&table->slots[at], &entry, (uint64_t)hash << 32 | ticket))
            return true;
        if (entry >> 32 == hash) return false;
    }
    return false;
}

uint32_t claims_ticket(const claims *table, uint32_t hash) {
    uint64_t at = claims_home(table, hash);
    for (uint64_t tried = 0; tried < table->capacity; tried++, at = at + 1 < table->capacity ? at + 1 : 0) {
        uint64_t entry = atomic_load_explicit(&table->slots[at], memory_order_relaxed);
        if (entry == 0 || entry >> 32 == hash) return (uint32_t)entry;
    }
    return 0;
}
