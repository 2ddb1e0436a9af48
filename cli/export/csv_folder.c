#include "analysis/tables/all_rows.h"
#include "analysis/values/value_text.h"
#include "base/text/text.h"
#include "cli/export/table_files.h"
#include "cli/output/csv.h"
#include "cli/output/output_file.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FLUSH_BYTES = 1 << 18 };

typedef struct csv_table {
    output_file file;
    buffer pending;
} csv_table;

typedef struct csv_folder {
    csv_table tables[EXPORTED_TABLES];
    hl_error *error;
} csv_folder;

static bool flush(csv_table *table, hl_error *error) {
    require_memory(!table->pending.failed);
    bool ok = write_whole(table->file.fd, table->pending.bytes, table->pending.size);
    table->pending.size = 0;
    return ok || fail(error, HL_IO_ERROR, "cannot write %.300s: %s", table->file.path, strerror(errno));
}

/* Most texts are words such as `strong`, which need no escapes. */
static void put_text_cell(buffer *out, const char *text) {
    size_t letters = 0;
    while (isalpha((unsigned char)text[letters])) letters++;
    if (text[letters]) {
        csv_put_text(out, text);
    } else {
        buffer_put_string(out, letters ? text : "\"\"");
    }
}

void csv_put_cell(buffer *out, const cell *value) {
    if (value->type == CELL_INTEGER) {
        if (value->integer < 0) buffer_put_byte(out, '-');
        text_put_number(out, value->integer < 0 ? 0 - (uint64_t)value->integer : (uint64_t)value->integer);
    }
    if (value->type == CELL_REAL) value_put(out, HL_DOUBLE, primitive_read(HL_DOUBLE, &value->real));
    if (value->type == CELL_TEXT) put_text_cell(out, value->text);
}

static bool put_row(void *context, table_id table, const cell *cells) {
    csv_folder *self = context;
    buffer *out = &self->tables[table].pending;
    for (size_t i = 0; table_schemas[table].columns[i].name; i++) {
        if (i > 0) buffer_put_byte(out, ',');
        csv_put_cell(out, &cells[i]);
    }
    buffer_put_byte(out, '\n');
    return out->size < FLUSH_BYTES || flush(&self->tables[table], self->error);
}

static bool enter_folder(buffer *path, const char *start, const char *name) {
    buffer_put_string(path, start);
    buffer_put_string(path, name);
    if (mkdir(buffer_string(path), 0700) == 0 || errno == EEXIST) return true;
    say("cannot make the folder %s: %s", buffer_string(path), strerror(errno));
    return false;
}

static bool open_table(csv_folder *self, table_id table, const invocation *call, const char *folder,
                       const char *name) {
    buffer path = {0};
    bool ok = enter_folder(&path, "", folder) && enter_folder(&path, "/", table_schemas[table].name) &&
              enter_folder(&path, "/recording=", name);
    buffer_put_string(&path, "/data.csv");
    ok = ok && output_open(&self->tables[table].file, call, buffer_string(&path));
    buffer_free(&path);
    cell titles[MOST_COLUMNS];
    for (size_t i = 0; i < MOST_COLUMNS; i++) titles[i] = text_cell(table_schemas[table].columns[i].name);
    return ok && put_row(self, table, titles);
}

/* DuckDB would guess types and quoting from the first files, which may be empty. */
static bool describe_for_duckdb(const invocation *call, const char *folder) {
    static const char *const types[] = {
        [CELL_INTEGER] = "BIGINT", [CELL_REAL] = "DOUBLE", [CELL_TEXT] = "VARCHAR"};
    char path[PATH_MAX];
    output_file out;
    snprintf(path, sizeof path, "%s/duckdb.sql", folder);
    if (access(path, F_OK) == 0) return true;
    bool ok = output_open(&out, call, path);
    for (const table_schema *table = table_schemas; ok && table < table_schemas + EXPORTED_TABLES; table++) {
        dprintf(out.fd, "CREATE OR REPLACE VIEW %s AS FROM read_csv('%s/*/*.csv', columns = {", table->name,
                table->name);
        for (size_t i = 0; table->columns[i].name; i++)
            dprintf(out.fd, "%s'%s': '%s'", i ? ", " : "", table->columns[i].name,
                    types[table->columns[i].type]);
        ok = dprintf(out.fd, "},\n  auto_detect = false, header = true, quote = '\"', escape = '\"', "
                             "allow_quoted_nulls = false,\n"
                             "  hive_partitioning = true, hive_types = {'recording': 'VARCHAR'});\n") > 0 ||
             say_write_failure(&out);
    }
    return output_close(&out, ok);
}

bool export_csv(const invocation *call, query *asked, uint32_t first, uint32_t last, const char *folder,
                const char *name) {
    csv_folder *self = calloc(1, sizeof *self);
    require_memory(self);
    self->error = &asked->error;
    table_id opened = 0;
    while (opened < EXPORTED_TABLES && open_table(self, opened, call, folder, name)) opened++;
    bool ok = opened == EXPORTED_TABLES &&
              rows_export(asked->recording, first, last, &(row_sink){self, put_row}, self->error);
    for (table_id table = 0; table < opened; table++) ok = ok && flush(&self->tables[table], self->error);
    for (table_id table = 0; table < opened; table++) {
        ok = output_close(&self->tables[table].file, ok);
        buffer_free(&self->tables[table].pending);
    }
    free(self);
    end_progress();
    ok = ok && describe_for_duckdb(call, folder);
    if (ok) print_line("The tables are in %s/*/recording=%s/data.csv", folder, name);
    return ok;
}
