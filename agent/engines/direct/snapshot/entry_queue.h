/* One thread's new entries for the side table, held back and sorted by the part of the table that they go to.
 * In a large table an entry by itself would miss the TLB, which no prefetch hides. */
#ifndef AGENT_ENGINES_DIRECT_SNAPSHOT_ENTRY_QUEUE_H
#define AGENT_ENGINES_DIRECT_SNAPSHOT_ENTRY_QUEUE_H

#include "agent/engines/direct/ids/side_table.h"
#include "agent/engines/direct/marking/record.h"

enum { ENTRY_QUEUE_PARTS = 256 };

typedef struct queued_entry {
    uint32_t hash;
    uint32_t short_id;
    address object;
    record_head *head;
} queued_entry;

/* Set the first group and zero the rest. */
typedef struct entry_queue {
    side_table *table;
    void (*on_collision)(void *context, const queued_entry *entry);
    void *context;

    uint64_t added;
    queued_entry *entries;
    uint32_t part_capacity;
    uint32_t counts[ENTRY_QUEUE_PARTS];
} entry_queue;

/* Of a queue through which about so many entries will pass. */
size_t entry_queue_bytes(uint64_t expected);

/* False if memory is short. */
bool entry_queue_open(entry_queue *queue, uint64_t expected);

/* It adds what is left to the table. */
void entry_queue_close(entry_queue *queue);

void entry_queue_flush(entry_queue *queue, size_t part);

static inline void entry_queue_put(entry_queue *queue, queued_entry entry) {
    size_t part = side_table_place(entry.hash, ENTRY_QUEUE_PARTS);
    queued_entry *place = &queue->entries[part * queue->part_capacity + queue->counts[part]];
    *place = entry;
    __builtin_prefetch(memory_at((address)place + 64), 1);
    if (++queue->counts[part] == queue->part_capacity) entry_queue_flush(queue, part);
}

#endif
