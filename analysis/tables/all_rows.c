#include "analysis/tables/all_rows.h"

#include "analysis/tables/row_cursor.h"

static bool put_rows(table_set *set, table_id table, row_filter filter, const row_sink *sink) {
    row_cursor rows = {.set = set, .table = table, .filter = filter};
    bool ok = true;
    for (row_cursor_start(&rows); ok && row_cursor_next(&rows);) {
        cell cells[MOST_COLUMNS];
        for (unsigned i = 0; table_schemas[table].columns[i].name; i++) cells[i] = row_cursor_cell(&rows, i);
        ok = set->error->status == HL_OK && sink->take(sink->context, table, cells);
    }
    row_cursor_close(&rows);
    return ok && set->error->status == HL_OK;
}

/* It goes a dump at a time, so that each is opened once. */
bool rows_export(source *recording, uint32_t first, uint32_t last, const row_sink *sink, hl_error *error) {
    table_set set;
    bool ok = table_set_open(&set, recording, first, last, error);
    for (uint32_t dump = 0; ok && dump <= source_dump_count(recording) + 1; dump++) {
        row_filter filter = {dump ? COLUMN_BIT(DUMP_COLUMN) : 0, {number_cell(dump)}};
        for (table_id table = 0; ok && table < EXPORTED_TABLES; table++) {
            if ((table_schemas[table].scope == OF_THE_FILE) == (dump == 0))
                ok = put_rows(&set, table, filter, sink);
        }
    }
    table_set_close(&set);
    return ok;
}
