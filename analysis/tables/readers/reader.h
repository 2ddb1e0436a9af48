/* What the rows of each table are. A reader that fails sets the set's error, and gives false or a null. */
#ifndef ANALYSIS_TABLES_READERS_READER_H
#define ANALYSIS_TABLES_READERS_READER_H

#include "analysis/tables/table_set.h"

typedef struct row_place {
    uint32_t node;
    uint32_t item; /* unique in the part, and never 0 */
} row_place;

/* Columns, as a bit for each. */
typedef uint32_t column_mask;
#define COLUMN_BIT(position) ((column_mask)1 << (position))
#define FIRST_COLUMN(mask) ((unsigned)__builtin_ctz(mask))

typedef struct table_reader {
    bool (*open)(table_part *part, table_id table);

    /* Moves to the node's next row, or from item 0 to its first. Null if each node has one. */
    bool (*step)(table_part *part, row_place *row);

    /* A text lasts until that column is read again, by any cursor. */
    cell (*read)(table_part *part, table_id table, row_place row, unsigned position);

    column_mask id_column;   /* that has the node's id */
    column_mask kept_column; /* whose index is made at once, and kept in the cache */
} table_reader;

extern const table_reader *const table_readers[TABLE_COUNT];
extern const table_reader stored_reader, object_reader, pointer_reader, field_value_reader, array_reader,
    string_reader, retained_reader, entry_reader, plain_value_reader;

/* The columns that a cursor treats apart. */
enum { DUMP_COLUMN = 0, OBJECTS_DIED = 5, POINTERS_TO_ID = 2 };

/* Null on failure. */
table_view *view_open(table_part *part, table_id table);

/* An `open` for a table whose nodes are those of its dump. */
bool open_dump_nodes(table_part *part, table_id table);

/* Moves to the next row of `pointers` that leads to this node. Zero `passed` to begin with. It also passes
 * through the links of instances to their class, which are no rows and have item 0. */
bool next_pointer_to(table_part *part, uint32_t node, uint32_t *passed, row_place *row);

/* The name of a field of this object, or of a static field of the class that it stands for. */
cell field_name_cell(const graph *heap, uint32_t node, uint32_t index, bool is_static);

/* Finding an id takes a search, and checking one does not. Often no id is missing between this and the last.
 */
static inline hl_id view_id(table_view *view, uint32_t node) {
    hl_id guess = view->recent_id + node - view->recent_node;
    view->recent_node = node;
    return view->recent_id = id_index_find(view->ids, guess) == node ? guess : id_index_id(view->ids, node);
}

static inline bool reader_step(const table_reader *reader, table_part *part, row_place *row) {
    if (reader->step) return reader->step(part, row);
    row->item = row->item ? 0 : row->node;
    return row->item != 0;
}

#endif
