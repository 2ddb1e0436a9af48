/* A hash index of a view's rows, by any of their columns. SQLite makes no automatic index of a virtual table,
 * so without these a join by anything but an id would be quadratic. */
#ifndef ANALYSIS_TABLES_ROW_INDEX_H
#define ANALYSIS_TABLES_ROW_INDEX_H

#include "analysis/tables/readers/reader.h"

#include <math.h>

typedef struct index_entry {
    row_place row;
    uint32_t next; /* in the same bucket, or 0 */
} index_entry;

typedef struct row_index {
    column_mask columns;
    uint64_t wasted_steps; /* by lookups that did without it */

    const index_entry *entries; /* from 1; null until it is built */
    const uint32_t *buckets;
    uint32_t bucket_count;
    column_set set;
} row_index;

/* It belongs to the view, and may not be built yet. Null on failure. */
row_index *row_index_of(table_part *part, table_id table, column_mask columns);
bool row_index_build(row_index *index, table_part *part, table_id table);
void row_index_free(row_index *index);

/* The first entry that may have these values, which are by column; or 0. */
uint32_t row_index_find(const row_index *index, const cell *values);

/* SQLite has a NaN as null. */
static inline bool is_null_cell(cell value) {
    return value.type == CELL_NULL || (value.type == CELL_REAL && isnan(value.real));
}

#endif
