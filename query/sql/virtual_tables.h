/* A table set as SQLite's virtual tables. */
#ifndef QUERY_SQL_VIRTUAL_TABLES_H
#define QUERY_SQL_VIRTUAL_TABLES_H

#include "query/sql/planner.h"

/* It borrows the planner and its set until the database is closed. When a cursor fails, the set's error says
 * why. */
bool virtual_tables_create(sqlite3 *database, planner *plans);

#endif
