/* The objects that some dump has and the last does not, numbered in order of id. */
#ifndef ANALYSIS_TABLES_DEPARTED_H
#define ANALYSIS_TABLES_DEPARTED_H

#include "snapshot/columns/ids.h"

/* Zeroed to begin with. It must not move. */
typedef struct departed {
    id_index ids;
    const uint32_t *last_seen;
    column_set lives;

    /* As each was last seen; null until departed_describe. */
    const uint32_t *types;
    const uint64_t *sizes;
    column_set descriptions;
} departed;

/* It needs only the dumps' ids. The recording must have a dump. Close it either way. */
bool departed_open(departed *gone, const source *recording, hl_error *error);

/* It decodes the dumps in which any was last seen. */
bool departed_describe(departed *gone, const source *recording, hl_error *error);

void departed_close(departed *gone);

#endif
