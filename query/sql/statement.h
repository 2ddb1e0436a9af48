/* One statement that only reads, in a database that has nothing but a table set. */
#ifndef QUERY_SQL_STATEMENT_H
#define QUERY_SQL_STATEMENT_H

#include "query/sql/planner.h"

/* It must not move. */
typedef struct statement {
    table_set *set;
    const char *text;
    planner plans;
    sqlite3 *database;
    sqlite3_stmt *prepared;
    bool reads[TABLE_COUNT];
    bool was_refused;
} statement;

/* It borrows the set and the text, and fails with the set's error. Close it either way. */
bool statement_open(statement *self, table_set *set, const char *text);
void statement_close(statement *self);

/* False after the last row, and also with the error set. */
bool statement_step(statement *self);

#endif
