/* The question, and a statement's rows as JSON. */
#include "base/text/text.h"
#include "query/query.h"
#include "query/sql/statement.h"
#include "query/sql/wording.h"

#include <math.h>
#include <stdio.h>

static const shape sql_shape =
    SHAPE(SqlRows, FLAG(truncated), TEXT(columns, LIST), CELL(rows, LIST, MAP), FLAG(has_more));

/* A name that an earlier column has gets a number, as it does in SQLite's subqueries: id, id:1, id:2. */
static bool put_columns(json_t *columns, sqlite3_stmt *prepared) {
    json_t *taken = json_object();
    buffer name = {0};
    bool ok = true;
    for (int i = 0; ok && i < sqlite3_column_count(prepared); i++) {
        const char *title = sqlite3_column_name(prepared, i);
        name.size = 0;
        if (title) text_put_valid(&name, title);
        size_t stem = name.size;
        for (uint64_t number = 1; !name.failed && json_object_get(taken, buffer_string(&name)); number++) {
            name.size = stem;
            buffer_put_byte(&name, ':');
            text_put_number(&name, number);
        }
        ok = title && put_value(taken, buffer_string(&name), json_true()) &&
             append_value(columns, json_string(buffer_string(&name))) && !name.failed;
    }
    json_decref(taken);
    buffer_free(&name);
    return ok;
}

/* A NUL becomes U+FFFD, like all else that is not valid. */
static void put_valid_text(buffer *out, const char *text, size_t size) {
    for (size_t at = 0; at < size; at++) {
        text_put_valid(out, text + at);
        if ((at += strlen(text + at)) < size) buffer_put_string(out, "\xef\xbf\xbd");
    }
}

static void put_blob_literal(buffer *out, const uint8_t *bytes, size_t size) {
    buffer_put_string(out, "X'");
    for (size_t i = 0; i < 2 * size; i++)
        buffer_put_byte(out, (uint8_t) "0123456789ABCDEF"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15]);
    buffer_put_byte(out, '\'');
}

static json_t *real_value(double real) {
    return isfinite(real) ? json_real(real) : json_string(real > 0 ? "Infinity" : "-Infinity");
}

/* Null if memory is short. */
static json_t *column_value(sqlite3_stmt *prepared, int position, buffer *scratch) {
    int type = sqlite3_column_type(prepared, position);
    if (type == SQLITE_NULL) return json_null();
    if (type == SQLITE_INTEGER) return json_integer(sqlite3_column_int64(prepared, position));
    if (type == SQLITE_FLOAT) return real_value(sqlite3_column_double(prepared, position));
    const uint8_t *bytes = sqlite3_column_text(prepared, position);
    size_t size = (size_t)sqlite3_column_bytes(prepared, position);
    if (!bytes && size > 0) return NULL;
    scratch->size = 0;
    type == SQLITE_TEXT ? put_valid_text(scratch, (const char *)bytes, size)
                        : put_blob_literal(scratch, bytes, size);
    const char *text = buffer_string(scratch);
    return scratch->failed ? NULL : json_string_nocheck(text);
}

static bool put_row(query *asked, json_t *answer, sqlite3_stmt *prepared, buffer *scratch) {
    const json_t *columns = json_object_get(answer, "columns");
    json_t *row = json_object();
    for (size_t i = 0; i < json_array_size(columns); i++) {
        if (put_value(row, json_string_value(json_array_get(columns, i)),
                      column_value(prepared, (int)i, scratch)))
            continue;
        json_decref(row);
        return fail_memory(&asked->error);
    }
    return query_put_row(asked, answer, "rows", row);
}

static bool put_rows(query *asked, json_t *answer, statement *running) {
    if (!put_columns(put_array(answer, "columns"), running->prepared)) return fail_memory(&asked->error);
    put_array(answer, "rows");
    buffer scratch = {0};
    uint64_t room = query_number(asked, "top", UINT64_MAX);
    bool has_row = statement_step(running);
    for (; has_row && room > 0; room--)
        has_row = put_row(asked, answer, running->prepared, &scratch) && statement_step(running);
    put_flag(answer, "has_more", has_row);
    buffer_free(&scratch);
    return asked->error.status == HL_OK;
}

static bool choose_dumps(query *asked, uint32_t *first, uint32_t *last) {
    const char *chosen = query_text(asked, "dump");
    *first = 1;
    *last = source_dump_count(asked->recording);
    if (chosen ? strcmp(chosen, "all") != 0 : *last > 0 && !sql_names(query_text(asked, "query"), "dump"))
        *first = *last = query_chosen_dump(asked);
    return *first != 0;
}

static void explain_empty_tables(const query *asked, const bool *reads) {
    if ((reads[TABLE_FIELD_VALUES] || reads[TABLE_ARRAYS] || reads[TABLE_STRINGS] ||
         reads[TABLE_PLAIN_VALUES]) &&
        !source_has_values(asked->recording))
        query_remark(asked, "field_values, arrays, strings and plain_values have rows only if it was "
                            "recorded with --values on");
}

static bool answer_sql(query *asked, json_t *answer) {
    uint32_t first;
    uint32_t last;
    table_set set = {0};
    statement running = {0};
    bool ok = choose_dumps(asked, &first, &last) &&
              table_set_open(&set, asked->recording, first, last, &asked->error);
    set.withholds_values = asked->withholds_values;
    ok = ok && statement_open(&running, &set, query_text(asked, "query"));
    if (ok) explain_empty_tables(asked, running.reads);
    ok = ok && put_rows(asked, answer, &running);
    statement_close(&running);
    table_set_close(&set);
    return ok;
}

const question sql_question = {
    .name = "sql",
    .summary = "Ask a recording or an HPROF file in SQL, with retained sizes",
    .advice = "Use it for what no other tool answers. It runs one SELECT of SQLite, and changes nothing.",
    .operands = "FILE QUERY",
    .paged = "rows",
    .parameters = PARAMETERS(
        PARAMETER("query", TAKES_TEXT, "QUERY", NULL, .operand = 1),
        PARAMETER("dump", TAKES_DUMP, "DUMP",
                  "Which dump, or all (default: the last, or all if the query names the column dump)"),
        TOP_PARAMETER("List this many rows")),
    .answer_shape = &sql_shape,
    .answer = answer_sql};
