#include "analysis/tables/all_rows.h"
#include "cli/export/table_files.h"
#include "cli/output/output_file.h"

#include <sqlite3.h>

typedef struct database {
    sqlite3 *handle;
    sqlite3_stmt *inserts[EXPORTED_TABLES];
    hl_error *error;
} database;

static bool check(const database *self, int result) {
    return result == SQLITE_OK || result == SQLITE_DONE ||
           fail(self->error, HL_IO_ERROR, "cannot write the database: %s", sqlite3_errmsg(self->handle));
}

/* Frees the text. */
static bool execute(const database *self, char *sql) {
    require_memory(sql);
    bool ok = check(self, sqlite3_exec(self->handle, sql, NULL, NULL, NULL));
    sqlite3_free(sql);
    return ok;
}

static bool create_table(database *self, table_id table) {
    const table_schema *schema = &table_schemas[table];
    char *columns = NULL;
    char *places = NULL;
    for (size_t i = 0; schema->columns[i].name; i++) {
        columns = sqlite3_mprintf("%z%s%s %s%s", columns, i ? ", " : "", schema->columns[i].name,
                                  sql_type_name(schema->columns[i].type),
                                  i == 0 && schema->has_key ? " PRIMARY KEY" : "");
        places = sqlite3_mprintf("%z%s?", places, i ? ", " : "");
        require_memory(columns && places);
    }
    char *insert = sqlite3_mprintf("INSERT INTO %s VALUES (%z)", schema->name, places);
    bool ok = execute(self, sqlite3_mprintf("CREATE TABLE %s (%z)", schema->name, columns)) &&
              check(self, sqlite3_prepare_v2(self->handle, insert, -1, &self->inserts[table], NULL));
    sqlite3_free(insert);
    return ok;
}

static bool insert_row(void *context, table_id table, const cell *cells) {
    const database *self = context;
    sqlite3_stmt *insert = self->inserts[table];
    for (int i = 0; table_schemas[table].columns[i].name; i++) {
        switch (cells[i].type) {
        case CELL_INTEGER: sqlite3_bind_int64(insert, i + 1, cells[i].integer); break;
        case CELL_REAL: sqlite3_bind_double(insert, i + 1, cells[i].real); break;
        case CELL_TEXT: sqlite3_bind_text(insert, i + 1, cells[i].text, -1, SQLITE_STATIC); break;
        default: sqlite3_bind_null(insert, i + 1);
        }
    }
    return check(self, sqlite3_step(insert)) && check(self, sqlite3_reset(insert));
}

static bool fill(database *self, source *recording, uint32_t first, uint32_t last) {
    /* The file has no name until it is whole, so it needs no journal. */
    bool ok =
        execute(self, sqlite3_mprintf(
                          "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -65536; "
                          "PRAGMA threads = 4; PRAGMA analysis_limit = 10000; BEGIN"));
    for (table_id table = 0; ok && table < EXPORTED_TABLES; table++) ok = create_table(self, table);
    ok = ok && rows_export(recording, first, last, &(row_sink){self, insert_row}, self->error);
    for (const table_schema *schema = table_schemas; schema < table_schemas + EXPORTED_TABLES; schema++) {
        for (const char *const *name = schema->indexed; ok && *name; name++)
            ok = execute(self, sqlite3_mprintf("CREATE INDEX %s_by_%s ON %s (%s)", schema->name, *name,
                                               schema->name, *name));
    }
    return ok && execute(self, sqlite3_mprintf("ANALYZE; COMMIT"));
}

bool export_sqlite(const invocation *call, query *asked, uint32_t first, uint32_t last, const char *path) {
    output_file out;
    database self = {.error = &asked->error};
    if (!output_open(&out, call, path)) return false;
    char draft[PATH_MAX]; /* absolute, so that SQLite cannot take it for a URI */
    bool ok = (realpath(out.draft, draft) ||
               fail(self.error, HL_INVALID, "a database needs a file of its own, and not a pipe")) &&
              check(&self, sqlite3_open_v2(draft, &self.handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                                           NULL)) &&
              fill(&self, asked->recording, first, last);
    for (table_id table = 0; table < EXPORTED_TABLES; table++) sqlite3_finalize(self.inserts[table]);
    sqlite3_close(self.handle);
    end_progress();
    if (!output_close(&out, ok)) return false;
    output_announce(&out, "database");
    return true;
}
