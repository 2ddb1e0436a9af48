/* A copy of the reached objects' classes and references, in order of address, from which the dump is
 * delivered once the program runs again. Making it gives each object that has none a short id. */
#ifndef AGENT_ENGINES_DIRECT_SNAPSHOT_SNAPSHOT_H
#define AGENT_ENGINES_DIRECT_SNAPSHOT_SNAPSHOT_H

#include "agent/engines/direct/ids/registry.h"
#include "agent/engines/direct/marking/marking.h"

/* Zeroed to begin with. */
typedef struct snapshot {
    char *bytes;
    uint64_t capacity;

    uint64_t size;
    uint64_t objects;
    uint64_t blank;
    uint64_t foreign;
    uint64_t in_table;
} snapshot;

/* Before the pause, so that it need not wait for the kernel. False if memory is short. */
bool snapshot_prepare(snapshot *copy, uint64_t expected_bytes);

/* Returns the memory that was prepared and not used. */
void snapshot_trim(snapshot *copy);
void snapshot_free(snapshot *copy);

/* After the marking: sets its totals, and the stretches' sums. */
void snapshot_measure(snapshot *copy, heap_map *map);

/* `fresh` has a short id for each blank or foreign header. False if memory is short or the marking's meter
 * ran out. The headers that it has written to by then stay valid. */
bool snapshot_take(snapshot *copy, marking *marks, tagged_refs *refs, registry *registered,
                   const short_id_ranges *fresh);

#endif
