/* Packs a sorted dump: whole, or as changes to the dump before, which it reads back as it goes. */
#ifndef FORMAT_SORTED_LAYER_WRITER_H
#define FORMAT_SORTED_LAYER_WRITER_H

#include "format/sorted/chain.h"
#include "format/sorted/sorter.h"

typedef struct layer_cost {
    uint64_t bytes;
    uint64_t entries;
    uint64_t edits;
} layer_cost;

typedef struct layer_order {
    sorter *dump;
    uint32_t number;
    chain *base;     /* null for a whole dump */
    layer_cost most; /* past any of these it gives up */
    ZSTD_CCtx *zstd;
} layer_order;

/* Appends its sections, unnumbered. False, with `out` as it was, if it gave up or failed. */
bool layer_write(buffer *out, const layer_order *order, layer_cost *cost, hl_error *error);

#endif
