/* Frees the short ids and side table entries of objects that are gone. An object that no walk reaches may yet
 * be alive, as an interned string is, so this takes a pause of its own for a pass over the whole heap. */
#ifndef AGENT_ENGINES_DIRECT_IDS_SWEEP_H
#define AGENT_ENGINES_DIRECT_IDS_SWEEP_H

#include "agent/engines/direct/ids/header_ids.h"

/* It breaks up the table of short ids, so it is for when they have run out. */
bool sweep_short_ids(header_ids *ids, attempt *current);

/* What a dump has just reached. */
typedef struct live_totals {
    uint64_t entries;
    uint64_t bytes;
} live_totals;

/* Frees only entries, and only if many are dead. Call it right after a dump, since from JDK 21 the pass sends
 * every object that has no hash yet to the side table. It can wait, so one that passes max-pause costs no
 * dump and adds to *misses. */
bool sweep_side_table(header_ids *ids, attempt *current, live_totals live, uint32_t *misses);

#endif
