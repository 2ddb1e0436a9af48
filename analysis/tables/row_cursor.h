/* Goes through the rows of a table that have given values in some of their columns. */
#ifndef ANALYSIS_TABLES_ROW_CURSOR_H
#define ANALYSIS_TABLES_ROW_CURSOR_H

#include "analysis/tables/row_index.h"

/* A value is null or has its column's type. A text is borrowed. */
typedef struct row_filter {
    column_mask columns;
    cell values[MOST_COLUMNS];
} row_filter;

typedef enum walk_kind { WALK_NOTHING, WALK_NODES, WALK_REFERRERS, WALK_INDEX } walk_kind;

/* Set the first group, and zero the rest. */
typedef struct row_cursor {
    table_set *set;
    table_id table;
    row_filter filter;

    uint32_t next_part;
    uint32_t end_part;
    table_part *part;
    row_place row;

    walk_kind walk;
    uint32_t goal; /* the last node, or the one that is pointed to */
    uint32_t at;   /* among the referrers or the entries */
    const index_entry *entries;
    row_index *missed;     /* the index that it does without, or null */
    column_mask unsettled; /* the filter's columns that the walk does not see to */
    uint64_t misses;       /* in this walk */
} row_cursor;

/* Puts it before the first row. The filter may then not change until it is started again. */
void row_cursor_start(row_cursor *rows);

/* The same for one of the two parts of `objects`. With no filter, its rows come in order of id. */
typedef enum object_part { THE_LIVING, THE_DEPARTED } object_part;
void row_cursor_start_among(row_cursor *rows, object_part part);

/* False after the last row, and also with the set's error set. */
bool row_cursor_next(row_cursor *rows);
void row_cursor_close(row_cursor *rows);

/* Look at the set's error afterwards. A text lasts until that column is read again, by any cursor. */
static inline cell row_cursor_cell(const row_cursor *rows, unsigned position) {
    return table_readers[rows->table]->read(rows->part, rows->table, rows->row, position);
}

/* It differs between any two rows of a table, and does not depend on how the row was found. */
int64_t row_cursor_row_id(const row_cursor *rows);

#endif
