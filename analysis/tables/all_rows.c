#include "analysis/tables/all_rows.h"

#include "analysis/tables/row_cursor.h"

static bool put_row(const row_cursor *rows, const row_sink *sink) {
    cell cells[MOST_COLUMNS];
    for (unsigned i = 0; table_schemas[rows->table].columns[i].name; i++) cells[i] = row_cursor_cell(rows, i);
    return rows->set->error->status == HL_OK && sink->take(sink->context, rows->table, cells);
}

static bool put_rows(table_set *set, table_id table, row_filter filter, const row_sink *sink) {
    row_cursor rows = {.set = set, .table = table, .filter = filter};
    bool ok = true;
    for (row_cursor_start(&rows); ok && row_cursor_next(&rows);) ok = put_row(&rows, sink);
    row_cursor_close(&rows);
    return ok && set->error->status == HL_OK;
}

/* INT64_MAX after the last. */
static int64_t next_object(row_cursor *rows) {
    return row_cursor_next(rows) ? row_cursor_row_id(rows) : INT64_MAX;
}

/* The living and the departed are merged by id, since a database takes its keys fastest in rising order. */
static bool put_objects(table_set *set, const row_sink *sink) {
    row_cursor rows[THE_DEPARTED + 1];
    int64_t ids[THE_DEPARTED + 1];
    for (object_part part = THE_LIVING; part <= THE_DEPARTED; part++) {
        rows[part] = (row_cursor){.set = set, .table = TABLE_OBJECTS};
        row_cursor_start_among(&rows[part], part);
        ids[part] = next_object(&rows[part]);
    }
    bool ok = true;
    while (ok && ids[THE_LIVING] != ids[THE_DEPARTED]) {
        object_part lower = ids[THE_LIVING] < ids[THE_DEPARTED] ? THE_LIVING : THE_DEPARTED;
        ok = put_row(&rows[lower], sink);
        ids[lower] = next_object(&rows[lower]);
    }
    row_cursor_close(&rows[THE_LIVING]);
    row_cursor_close(&rows[THE_DEPARTED]);
    return ok && set->error->status == HL_OK;
}

/* It goes a dump at a time, so that each is opened once. */
bool rows_export(source *recording, uint32_t first, uint32_t last, const row_sink *sink, hl_error *error) {
    table_set set;
    bool ok = table_set_open(&set, recording, first, last, error);
    for (uint32_t dump = 0; ok && dump <= source_dump_count(recording) + 1; dump++) {
        row_filter filter = {dump ? COLUMN_BIT(DUMP_COLUMN) : 0, {dump_cell(&set, dump)}};
        for (table_id table = 0; ok && table < EXPORTED_TABLES; table++) {
            if ((table_schemas[table].scope == OF_THE_FILE) == (dump == 0))
                ok = table == TABLE_OBJECTS ? put_objects(&set, sink) : put_rows(&set, table, filter, sink);
        }
    }
    table_set_close(&set);
    return ok;
}
