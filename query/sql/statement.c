#include "query/sql/statement.h"

#include "base/os/temporary_file.h"
#include "query/sql/regexp.h"
#include "query/sql/virtual_tables.h"
#include "query/sql/wording.h"

#include <string.h>

enum { INSTRUCTIONS_BETWEEN_CHECKS = 20000 };

/* A sort holds this much in memory before it goes to a temporary file. */
#define SETTINGS "PRAGMA cache_size = -65536; PRAGMA temp_store = FILE"

static bool is_among(const char *name, const char *const *names) {
    while (*names && sqlite3_stricmp(*names, name) != 0) names++;
    return *names;
}

static bool is_allowed(int action, const char *first, const char *second) {
    static const char *const pragmas[] = {"table_info", "table_xinfo", "table_list", "function_list", NULL};
    static const char *const unsafe_functions[] = {"load_extension", "fts3_tokenizer", NULL};
    switch (action) {
    case SQLITE_SELECT:
    case SQLITE_READ:
    case SQLITE_RECURSIVE: return true;
    case SQLITE_FUNCTION: return !is_among(second, unsafe_functions);
    case SQLITE_PRAGMA: return is_among(first, pragmas);
    /* SQLite asks this as it declares a table such as json_each, and refuses a real update by itself. */
    case SQLITE_UPDATE: return strcmp(first, "sqlite_master") == 0;
    default: return false;
    }
}

static int authorize(void *context, int action, const char *first, const char *second, const char *database,
                     const char *view) {
    (void)database, (void)view;
    statement *self = context;
    for (table_id table = 0; action == SQLITE_READ && table < TABLE_COUNT; table++)
        self->reads[table] |= sqlite3_stricmp(first, table_schemas[table].name) == 0;
    bool allowed = is_allowed(action, first, second);
    self->was_refused |= !allowed;
    return allowed ? SQLITE_OK : SQLITE_DENY;
}

static int must_stop(void *set) {
    return !table_set_goes_on(set);
}

/* SQLite has one for the whole process. */
static void choose_temporary_folder(void) {
    sqlite3_temp_directory = sqlite3_mprintf("%s", temporary_folder());
}

static bool open_database(statement *self) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_temporary_folder);
    if (sqlite3_open_v2(":memory:", &self->database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) !=
            SQLITE_OK ||
        sqlite3_exec(self->database, SETTINGS, NULL, NULL, NULL) != SQLITE_OK ||
        !virtual_tables_create(self->database, &self->plans) || !regexp_register(self->database))
        return fail_memory(self->set->error);
    sqlite3_limit(self->database, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_db_config(self->database, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    /* Otherwise a mistyped name in double quotes is taken for a text. */
    sqlite3_db_config(self->database, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_set_authorizer(self->database, authorize, self);
    sqlite3_progress_handler(self->database, INSTRUCTIONS_BETWEEN_CHECKS, must_stop, self->set);
    return true;
}

/* An error that a cursor has set is kept. */
static bool fail_with(const statement *self, int result) {
    hl_error *error = self->set->error;
    const char *message = sqlite3_errmsg(self->database);
    if (self->was_refused) return fail_for_writing(error);
    if (result == SQLITE_NOMEM) return fail_memory(error);
    if (result == SQLITE_FULL || result == SQLITE_IOERR || result == SQLITE_CANTOPEN)
        return fail(error, HL_IO_ERROR,
                    "cannot write the query's temporary files in %.200s: %.100s; set TMPDIR to a folder with "
                    "more room",
                    temporary_folder(), message);
    return fail_in_sql(self->text, message, error);
}

static bool has_statement(const statement *self, const char *text) {
    sqlite3_stmt *found = NULL;
    bool has_any = sqlite3_prepare_v2(self->database, text, -1, &found, NULL) != SQLITE_OK || found;
    sqlite3_finalize(found);
    return has_any;
}

bool statement_open(statement *self, table_set *set, const char *text) {
    *self = (statement){.set = set, .text = text, .plans = {set, sql_may_list_rows(text)}};
    if (!open_database(self)) return false;
    const char *rest = NULL;
    int result = sqlite3_prepare_v2(self->database, text, -1, &self->prepared, &rest);
    if (result != SQLITE_OK) return fail_with(self, result);
    if (!self->prepared)
        return fail(set->error, HL_INVALID, "the query is empty; PRAGMA table_list lists the tables");
    if (!sqlite3_stmt_readonly(self->prepared) || sqlite3_column_count(self->prepared) == 0)
        return fail_for_writing(set->error);
    if (has_statement(self, rest))
        return fail(set->error, HL_INVALID,
                    "a query is one statement; ask each by itself, or join them with WITH or UNION ALL");
    /* OQL's @retainedHeapSize would be a parameter, and so null. */
    return sqlite3_bind_parameter_count(self->prepared) == 0 ||
           fail_for_oql("a query takes no parameters, such as ? or @name", set->error);
}

bool statement_step(statement *self) {
    int result = sqlite3_step(self->prepared);
    return result == SQLITE_ROW || (result != SQLITE_DONE && fail_with(self, result));
}

void statement_close(statement *self) {
    sqlite3_finalize(self->prepared);
    sqlite3_close(self->database);
}
