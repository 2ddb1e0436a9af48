#include "query/sql/wording.h"

#include "analysis/tables/schema.h"
#include "base/text/text.h"

#include <ctype.h>
#include <sqlite3.h>
#include <string.h>
#include <strings.h>

#define NO_TABLE "no such table: "
#define NO_COLUMN "no such column: "

static bool is_in_word(char letter) {
    return isalnum((unsigned char)letter) || letter == '_' || letter == '$' || letter & 0x80;
}

static const char *skip_past(const char *at, const char *end_mark) {
    const char *end = strstr(at, end_mark);
    return end ? end + strlen(end_mark) : at + strlen(at);
}

static const char *skip_token(const char *at) {
    if (text_starts_with(at, "--")) return skip_past(at + 2, "\n");
    if (text_starts_with(at, "/*")) return skip_past(at + 2, "*/");
    if (strchr("'\"`[", *at)) return skip_past(at + 1, *at == '[' ? "]" : (char[]){*at, 0});
    if (!is_in_word(*at)) return at + 1;
    while (is_in_word(*at)) at++;
    return at;
}

bool sql_names(const char *sql, const char *name) {
    size_t length = strlen(name);
    for (const char *end = sql; *sql; sql = end) {
        end = skip_token(sql);
        size_t quotes = strchr("\"`[", *sql) != NULL;
        if ((size_t)(end - sql) == length + 2 * quotes && strncasecmp(sql + quotes, name, length) == 0)
            return true;
    }
    return false;
}

/* The start of the token after this one, past spaces and comments. */
static const char *next_token(const char *at) {
    do at = skip_token(at);
    while (isspace((unsigned char)*at) || text_starts_with(at, "--") || text_starts_with(at, "/*"));
    return at;
}

static bool is_followed_by_in(const char *bracket) {
    const char *at = next_token(bracket);
    for (int depth = 1; *at && depth > 0; at = next_token(at)) depth += (*at == '(') - (*at == ')');
    return strncasecmp(at, "in", 2) == 0 && !is_in_word(at[2]);
}

bool sql_may_list_rows(const char *sql) {
    for (bool is_call = false; *sql; sql = next_token(sql)) {
        if (*sql == '(' && !is_call && is_followed_by_in(sql)) return true;
        is_call = is_in_word(*sql) && !sqlite3_keyword_check(sql, (int)(skip_token(sql) - sql));
    }
    return false;
}

static bool fail_for_table(const char *message, hl_error *error) {
    nearest_word nearest = {.typed = message + strlen(NO_TABLE)};
    buffer names = {0};
    for (table_id table = 0; table < TABLE_COUNT; table++) {
        nearest_word_offer(&nearest, table_schemas[table].name);
        buffer_put_string(&names, table ? ", " : "");
        buffer_put_string(&names, table_schemas[table].name);
    }
    error_set(error, HL_NOT_FOUND, "%.150s; did you mean %s? The tables are %s", message, nearest.best,
              buffer_string(&names));
    buffer_free(&names);
    return false;
}

static void put_columns(buffer *out, const table_schema *schema) {
    buffer_put_string(out, out->size ? "; " : " The table ");
    buffer_put_string(out, schema->name);
    for (size_t i = 0; schema->columns[i].name; i++) {
        buffer_put_string(out, i ? ", " : " has ");
        buffer_put_string(out, schema->columns[i].name);
    }
}

static bool is_in_double_quotes(const char *sql, const char *name) {
    for (; *sql; sql = skip_token(sql)) {
        if (*sql == '"' && text_starts_with(sql + 1, name) && sql[1 + strlen(name)] == '"') return true;
    }
    return false;
}

/* Gives the table of the nearest column, if one of these is nearer than any before. */
static const table_schema *offer_columns(nearest_word *nearest, const table_schema *schema,
                                         const table_schema *owner) {
    nearest_word before = *nearest;
    for (size_t i = 0; schema->columns[i].name; i++) nearest_word_offer(nearest, schema->columns[i].name);
    return !before.best || nearest->distance < before.distance ? schema : owner;
}

/* The tables that the query names are offered first, so that they win a tie. */
static bool fail_for_column(const char *sql, const char *message, hl_error *error) {
    const char *typed = message + strlen(NO_COLUMN);
    if (is_in_double_quotes(sql, typed))
        return fail(error, HL_NOT_FOUND,
                    "%.150s; double quotes are for names, and a text goes in single quotes", message);
    nearest_word nearest = {.typed = strrchr(typed, '.') ? strrchr(typed, '.') + 1 : typed};
    const table_schema *owner = table_schemas;
    buffer named = {0};
    for (const table_schema *schema = table_schemas; schema < table_schemas + TABLE_COUNT; schema++) {
        if (!sql_names(sql, schema->name)) continue;
        put_columns(&named, schema);
        owner = offer_columns(&nearest, schema, owner);
    }
    for (table_id table = 0; table < TABLE_COUNT; table++)
        owner = offer_columns(&nearest, &table_schemas[table], owner);
    error_set(error, HL_NOT_FOUND, "%.100s; did you mean %s.%s?%s", message, owner->name, nearest.best,
              buffer_string(&named));
    buffer_free(&named);
    return false;
}

bool fail_for_writing(hl_error *error) {
    return fail(error, HL_INVALID,
                "a query may only read the tables: SELECT, WITH, EXPLAIN or PRAGMA table_info; for a "
                "database of your "
                "own, run heaplapse export --format sqlite");
}

bool fail_for_oql(const char *cause, hl_error *error) {
    return fail(error, HL_INVALID,
                "%.200s; the language is SQLite's, and docs/reference/sql.md has the SQL for queries in OQL",
                cause);
}

bool fail_in_sql(const char *sql, const char *message, hl_error *error) {
    if (text_starts_with(message, NO_TABLE)) return fail_for_table(message, error);
    if (text_starts_with(message, NO_COLUMN)) return fail_for_column(sql, message, error);
    if (text_ends_with(message, "may not be modified")) return fail_for_writing(error);
    if (text_ends_with(message, "syntax error") || text_starts_with(message, "no such function"))
        return fail_for_oql(message, error);
    bool is_ambiguous = text_starts_with(message, "ambiguous column name");
    return fail(error, HL_INVALID, "%.400s%s", message,
                is_ambiguous ? "; put its table's name and a dot before it, or join with USING" : "");
}
