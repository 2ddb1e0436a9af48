#include "query/sql/virtual_tables.h"

#include "analysis/tables/row_cursor.h"

typedef struct virtual_table {
    sqlite3_vtab base;
    const planner *plans;
    table_id id;
} virtual_table;

typedef struct virtual_cursor {
    sqlite3_vtab_cursor base;
    row_cursor rows;
    bool has_row;
    buffer texts[MOST_COLUMNS]; /* of the filter */
} virtual_cursor;

static int status_of(const table_set *set) {
    return set->error->status == HL_OK ? SQLITE_OK : SQLITE_ERROR;
}

static int declare(sqlite3 *database, const table_schema *schema) {
    sqlite3_str *text = sqlite3_str_new(database);
    for (size_t i = 0; schema->columns[i].name; i++)
        sqlite3_str_appendf(text, "%s%s %s", i ? ", " : "CREATE TABLE x (", schema->columns[i].name,
                            sql_type_name(schema->columns[i].type));
    sqlite3_str_appendall(text, ")");
    char *declaration = sqlite3_str_finish(text);
    int result = declaration ? sqlite3_declare_vtab(database, declaration) : SQLITE_NOMEM;
    sqlite3_free(declaration);
    return result;
}

/* The third word is the table's name. */
static int connect_table(sqlite3 *database, void *plans, int word_count, const char *const *words,
                         sqlite3_vtab **made, char **message) {
    (void)word_count, (void)message;
    table_id id = 0;
    while (id < TABLE_COUNT && strcmp(table_schemas[id].name, words[2]) != 0) id++;
    int result = id < TABLE_COUNT ? declare(database, &table_schemas[id]) : SQLITE_ERROR;
    if (result != SQLITE_OK) return result;
    virtual_table *self = calloc(1, sizeof *self);
    if (!self) return SQLITE_NOMEM;
    *self = (virtual_table){.plans = plans, .id = id};
    *made = &self->base;
    return SQLITE_OK;
}

/* If the two were one function, SQLite would offer the module itself as a table. */
static int create_table(sqlite3 *database, void *plans, int word_count, const char *const *words,
                        sqlite3_vtab **made, char **message) {
    return connect_table(database, plans, word_count, words, made, message);
}

static int free_table(sqlite3_vtab *table) {
    free(table);
    return SQLITE_OK;
}

static int best_index(sqlite3_vtab *table, sqlite3_index_info *info) {
    const virtual_table *self = (virtual_table *)table;
    plan_lookup(self->plans, self->id, info);
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **made) {
    const virtual_table *owner = (virtual_table *)table;
    /* The authorizer would not do, since it does not hear of a column that only a NATURAL JOIN reads. */
    if (owner->plans->set->withholds_values && table_schemas[owner->id].has_values) {
        error_set(owner->plans->set->error, HL_UNANSWERABLE,
                  "the table %s has values from the heap, which are withheld; the user can start heaplapse "
                  "mcp with --allow-values",
                  table_schemas[owner->id].name);
        return SQLITE_ERROR;
    }
    virtual_cursor *self = malloc(sizeof *self);
    if (!self) return SQLITE_NOMEM;
    *self = (virtual_cursor){.rows = {.set = owner->plans->set, .table = owner->id}};
    *made = &self->base;
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base) {
    virtual_cursor *self = (virtual_cursor *)base;
    row_cursor_close(&self->rows);
    for (size_t i = 0; i < MOST_COLUMNS; i++) buffer_free(&self->texts[i]);
    free(self);
    return SQLITE_OK;
}

/* False if no number of this type equals it. */
static bool convert_number(sqlite3_value *value, cell_type type, cell *wanted) {
    if (sqlite3_value_type(value) != SQLITE_INTEGER && sqlite3_value_type(value) != SQLITE_FLOAT)
        return false;
    if (type == CELL_REAL) {
        *wanted = real_cell(sqlite3_value_double(value));
        return true;
    }
    *wanted = (cell){CELL_INTEGER, .integer = sqlite3_value_int64(value)};
    return sqlite3_value_type(value) == SQLITE_INTEGER ||
           (double)wanted->integer == sqlite3_value_double(value);
}

/* A text that looks like a number equals that number. It is converted in a copy, since the value is SQLite's.
 */
static bool filter_by_number(virtual_cursor *self, unsigned position, cell_type type, sqlite3_value *value) {
    cell *wanted = &self->rows.filter.values[position];
    if (sqlite3_value_type(value) != SQLITE_TEXT) return convert_number(value, type, wanted);
    sqlite3_value *copy = sqlite3_value_dup(value);
    if (!copy) return fail_memory(self->rows.set->error);
    sqlite3_value_numeric_type(copy);
    bool can_match = convert_number(copy, type, wanted);
    sqlite3_value_free(copy);
    return can_match;
}

/* Which texts equal a number depends on where that came from, which only SQLite knows. So it gets them all.
 */
static bool filter_by_text(virtual_cursor *self, unsigned position, sqlite3_value *value) {
    if (sqlite3_value_type(value) != SQLITE_TEXT) {
        self->rows.filter.columns &= ~COLUMN_BIT(position);
        return sqlite3_value_type(value) != SQLITE_BLOB;
    }
    const char *text = (const char *)sqlite3_value_text(value);
    buffer *copy = &self->texts[position];
    copy->size = 0;
    if (text) buffer_put_string(copy, text);
    self->rows.filter.values[position] = text_cell(buffer_string(copy));
    return (text && !copy->failed) || fail_memory(self->rows.set->error);
}

/* False if no row can match. */
static bool make_filter(virtual_cursor *self, int plan, sqlite3_value **arguments) {
    const table_schema *schema = &table_schemas[self->rows.table];
    row_filter *filter = &self->rows.filter;
    filter->columns = 0;
    for (unsigned i = 0; plan >> 2 * i != 0; i++) {
        column_test test = plan_test(plan, i);
        if (test == TEST_NONE) continue;
        filter->columns |= COLUMN_BIT(i);
        filter->values[i] = NULL_CELL;
        if (test == TEST_IS_NULL) continue;
        sqlite3_value *value = *arguments++;
        cell_type type = schema->columns[i].type;
        bool can_match = sqlite3_value_type(value) == SQLITE_NULL ? test == TEST_IS
                         : type == CELL_TEXT                      ? filter_by_text(self, i, value)
                                                                  : filter_by_number(self, i, type, value);
        if (!can_match) return false;
    }
    return true;
}

static int next_row(sqlite3_vtab_cursor *base) {
    virtual_cursor *self = (virtual_cursor *)base;
    self->has_row = row_cursor_next(&self->rows);
    return status_of(self->rows.set);
}

static int start_cursor(sqlite3_vtab_cursor *base, int plan, const char *plan_text, int argument_count,
                        sqlite3_value **arguments) {
    (void)plan_text, (void)argument_count;
    virtual_cursor *self = (virtual_cursor *)base;
    self->has_row = false;
    if (!make_filter(self, plan, arguments)) return status_of(self->rows.set);
    row_cursor_start(&self->rows);
    return next_row(base);
}

static int is_at_end(sqlite3_vtab_cursor *base) {
    return !((virtual_cursor *)base)->has_row;
}

static int give_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int position) {
    const row_cursor *rows = &((virtual_cursor *)base)->rows;
    cell value = row_cursor_cell(rows, (unsigned)position);
    switch (value.type) {
    case CELL_INTEGER: sqlite3_result_int64(result, value.integer); break;
    case CELL_REAL: sqlite3_result_double(result, value.real); break;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    case CELL_TEXT: sqlite3_result_text(result, value.text, -1, SQLITE_TRANSIENT); break;
    default: sqlite3_result_null(result);
    }
    return status_of(rows->set);
}

static int give_row_id(sqlite3_vtab_cursor *base, sqlite3_int64 *id) {
    *id = row_cursor_row_id(&((virtual_cursor *)base)->rows);
    return SQLITE_OK;
}

static const sqlite3_module module = {.xCreate = create_table,
                                      .xConnect = connect_table,
                                      .xBestIndex = best_index,
                                      .xDisconnect = free_table,
                                      .xDestroy = free_table,
                                      .xOpen = open_cursor,
                                      .xClose = close_cursor,
                                      .xFilter = start_cursor,
                                      .xNext = next_row,
                                      .xEof = is_at_end,
                                      .xColumn = give_column,
                                      .xRowid = give_row_id};

bool virtual_tables_create(sqlite3 *database, planner *plans) {
    bool ok = sqlite3_create_module(database, "heaplapse", &module, plans) == SQLITE_OK;
    for (const table_schema *schema = table_schemas; ok && schema < table_schemas + TABLE_COUNT; schema++) {
        char *statement = sqlite3_mprintf("CREATE VIRTUAL TABLE %s USING heaplapse", schema->name);
        ok = statement && sqlite3_exec(database, statement, NULL, NULL, NULL) == SQLITE_OK;
        sqlite3_free(statement);
    }
    return ok;
}
