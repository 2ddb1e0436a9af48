#include "analysis/tables/row_cursor.h"

/* A lookup takes the shortest way that costs nothing to prepare, and passes over the rows that do not match.
 * Once lookups by the same columns have wasted about what an index of them costs, that index is built. */
enum { FREE_MISSES = 32, WASTED_STEPS_PER_NODE = 2 };
enum { MISSES_BETWEEN_CHECKS = 1 << 16 };

static bool is_filtered(const row_cursor *rows, unsigned position) {
    return rows->filter.columns & COLUMN_BIT(position);
}

static void choose_object_parts(row_cursor *rows) {
    uint32_t count = source_dump_count(rows->set->recording);
    rows->end_part = count > 1 ? THE_DEPARTED + 1 : count;
    if (!is_filtered(rows, OBJECTS_DIED)) return;
    if (rows->filter.values[OBJECTS_DIED].type != CELL_NULL) {
        rows->next_part = THE_DEPARTED;
    } else if (count > 1) {
        rows->end_part = THE_DEPARTED;
    }
}

static void choose_dumps(row_cursor *rows) {
    const table_set *set = rows->set;
    bool is_chosen = table_schemas[rows->table].scope == OF_CHOSEN_DUMPS;
    uint32_t first = is_chosen ? set->first_dump : 1;
    uint32_t last =
        is_chosen ? set->last_dump : source_dump_count(set->recording) + (rows->table == TABLE_CALLS);
    if (is_filtered(rows, DUMP_COLUMN)) {
        cell wanted = rows->filter.values[DUMP_COLUMN];
        uint32_t dump =
            wanted.type == CELL_NULL ? 0 : source_position(set->recording, (uint64_t)wanted.integer);
        if (dump < first || dump > last || source_number(set->recording, dump) != wanted.integer) return;
        first = last = dump;
    }
    rows->next_part = first;
    rows->end_part = last + 1;
}

void row_cursor_start(row_cursor *rows) {
    rows->walk = WALK_NOTHING;
    rows->next_part = rows->end_part = 0;
    if (rows->table == TABLE_OBJECTS) {
        choose_object_parts(rows);
    } else if (table_schemas[rows->table].scope == OF_THE_FILE) {
        rows->end_part = 1;
    } else {
        choose_dumps(rows);
    }
}

void row_cursor_start_among(row_cursor *rows, object_part part) {
    row_cursor_start(rows);
    if (rows->next_part < part) rows->next_part = part;
    if (rows->end_part > part) rows->end_part = part + 1;
}

static uint32_t node_wanted(const row_cursor *rows, const table_view *view, unsigned position) {
    cell wanted = rows->filter.values[position];
    return wanted.type == CELL_NULL ? 0 : id_index_find(view->ids, (hl_id)wanted.integer);
}

static bool walk_index(row_cursor *rows, row_index *index) {
    if (!index || (!index->entries && !row_index_build(index, rows->part, rows->table))) return false;
    rows->walk = WALK_INDEX;
    rows->entries = index->entries;
    rows->at = row_index_find(index, rows->filter.values);
    return true;
}

/* By an id, or else through every node. */
static void walk_graph(row_cursor *rows, table_view *view, column_mask id_column) {
    uint32_t node = id_column ? node_wanted(rows, view, FIRST_COLUMN(id_column)) : 1;
    bool is_forward = !id_column || id_column == table_readers[rows->table]->id_column;
    rows->walk = node == 0 ? WALK_NOTHING : is_forward ? WALK_NODES : WALK_REFERRERS;
    rows->row = (row_place){node, 0};
    rows->goal = id_column ? node : view->node_count;
    rows->at = 0;
    rows->unsettled &= ~id_column;
    if (node != 0 && id_column && rows->table == TABLE_OBJECTS) rows->end_part = rows->next_part;
}

static bool choose_walk(row_cursor *rows, table_view *view) {
    const table_reader *reader = table_readers[rows->table];
    column_mask wanted = rows->filter.columns;
    if (table_schemas[rows->table].scope != OF_THE_FILE) wanted &= ~COLUMN_BIT(DUMP_COLUMN);
    column_mask id_column = wanted & reader->id_column;
    if (!id_column && rows->table == TABLE_POINTERS) id_column = wanted & COLUMN_BIT(POINTERS_TO_ID);
    column_mask ready = id_column ? id_column : wanted & reader->kept_column;
    rows->unsettled = wanted;
    rows->misses = 0;
    rows->missed = NULL;
    if (wanted != ready) {
        row_index *exact = row_index_of(rows->part, rows->table, wanted);
        if (!exact || exact->entries || exact->wasted_steps / WASTED_STEPS_PER_NODE >= view->node_count)
            return walk_index(rows, exact);
        rows->missed = exact;
    }
    if (ready && !id_column) return walk_index(rows, row_index_of(rows->part, rows->table, ready));
    walk_graph(rows, view, id_column);
    return true;
}

static bool enter_next_part(row_cursor *rows) {
    uint32_t number = rows->next_part++;
    if (rows->table == TABLE_OBJECTS)
        number = number == THE_LIVING ? source_dump_count(rows->set->recording) : 0;
    if (!rows->part || rows->part->dump != number) {
        part_leave(rows->part);
        rows->part = part_enter(rows->set, number);
    }
    table_view *view = rows->part ? view_open(rows->part, rows->table) : NULL;
    return view && (view->node_count == 0 || choose_walk(rows, view));
}

/* False if this step does not come to a row. */
static bool take_step(row_cursor *rows) {
    if (rows->walk == WALK_INDEX && rows->at != 0) {
        rows->row = rows->entries[rows->at].row;
        rows->at = rows->entries[rows->at].next;
        return true;
    }
    if (rows->walk == WALK_REFERRERS && next_pointer_to(rows->part, rows->goal, &rows->at, &rows->row))
        return rows->row.item != 0;
    if (rows->walk == WALK_NODES) {
        if (reader_step(table_readers[rows->table], rows->part, &rows->row)) return true;
        rows->row = (row_place){rows->row.node + 1, 0};
        if (rows->row.node <= rows->goal) return false;
    }
    rows->walk = WALK_NOTHING;
    return false;
}

static bool cells_match(cell found, cell wanted) {
    if (is_null_cell(found) || wanted.type == CELL_NULL)
        return is_null_cell(found) && wanted.type == CELL_NULL;
    if (found.type == CELL_TEXT) return strcmp(found.text, wanted.text) == 0;
    return found.type == CELL_REAL ? found.real == wanted.real : found.integer == wanted.integer;
}

static bool row_matches(const row_cursor *rows) {
    for (column_mask left = rows->unsettled; left != 0; left &= left - 1) {
        unsigned position = FIRST_COLUMN(left);
        if (!cells_match(row_cursor_cell(rows, position), rows->filter.values[position])) return false;
    }
    return true;
}

bool row_cursor_next(row_cursor *rows) {
    while (rows->set->error->status == HL_OK) {
        if (rows->walk == WALK_NOTHING) {
            if (rows->next_part >= rows->end_part || !enter_next_part(rows)) return false;
            continue;
        }
        if (take_step(rows) && row_matches(rows)) return rows->set->error->status == HL_OK;
        if (++rows->misses > FREE_MISSES && rows->missed) rows->missed->wasted_steps++;
        if (rows->misses % MISSES_BETWEEN_CHECKS == 0) table_set_goes_on(rows->set);
    }
    return false;
}

void row_cursor_close(row_cursor *rows) {
    part_leave(rows->part);
    rows->part = NULL;
}

int64_t row_cursor_row_id(const row_cursor *rows) {
    if (table_schemas[rows->table].has_key) return row_cursor_cell(rows, 0).integer;
    return (int64_t)((uint64_t)rows->part->dump << 32 | rows->row.item);
}
