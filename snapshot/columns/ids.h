/* Which objects a dump has, and which of those are new. All that tells the new from the surviving rests on
 * these. */
#ifndef SNAPSHOT_COLUMNS_IDS_H
#define SNAPSHOT_COLUMNS_IDS_H

#include "base/containers/id_index.h"
#include "snapshot/cache/column_set.h"
#include "snapshot/source/source.h"

enum { GRAPH_MAX_NODES = INT32_MAX - 1 };

typedef struct dump_ids {
    id_index all;
    id_index newborn;
    column_set set; /* its cache and key are those of the dump's other columns too */
} dump_ids;

/* Close it either way. */
bool ids_open(dump_ids *ids, const source *recording, uint32_t dump, hl_error *error);
void ids_close(dump_ids *ids);

/* Sets the error for a dump whose events contradict each other. */
bool fail_inconsistent(uint32_t dump, hl_error *error);

#endif
