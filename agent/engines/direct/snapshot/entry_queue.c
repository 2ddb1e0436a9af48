#include "agent/engines/direct/snapshot/entry_queue.h"

#include "base/os/pages.h"

/* It is odd, so that the parts' ends do not share a set of the cache. */
static uint32_t part_capacity_for(uint64_t expected) {
    enum { MOST_ENTRIES = 2048, FLUSHES = 8 };
    uint64_t share = expected / ENTRY_QUEUE_PARTS / FLUSHES;
    return (uint32_t)(share < MOST_ENTRIES ? share : MOST_ENTRIES) | 1;
}

static size_t bytes_for(uint32_t part_capacity) {
    return (size_t)part_capacity * ENTRY_QUEUE_PARTS * sizeof(queued_entry);
}

size_t entry_queue_bytes(uint64_t expected) {
    return bytes_for(part_capacity_for(expected));
}

bool entry_queue_open(entry_queue *queue, uint64_t expected) {
    queue->part_capacity = part_capacity_for(expected);
    queue->entries = pages_create(bytes_for(queue->part_capacity), HUGE_PAGES);
    return queue->entries != NULL;
}

void entry_queue_flush(entry_queue *queue, size_t part) {
    enum { LOOK_AHEAD = 16 };
    side_table *table = queue->table;
    const queued_entry *entries = queue->entries + part * queue->part_capacity;
    for (uint32_t i = 0, count = queue->counts[part]; i < count; i++) {
        if (i + LOOK_AHEAD < count) {
            const _Atomic uint64_t *home =
                &table->slots[side_table_home(table, entries[i + LOOK_AHEAD].hash)];
            __builtin_prefetch(home, 1);
            __builtin_prefetch(memory_at((address)home + 64), 1);
        }
        if (side_table_add(table, entries[i].hash, entries[i].short_id)) {
            queue->added++;
        } else {
            queue->on_collision(queue->context, &entries[i]);
        }
    }
    queue->counts[part] = 0;
}

void entry_queue_close(entry_queue *queue) {
    for (size_t part = 0; queue->entries && part < ENTRY_QUEUE_PARTS; part++) entry_queue_flush(queue, part);
    pages_free(queue->entries, bytes_for(queue->part_capacity));
}
