/* Tells SQLite which of a query's conditions a cursor takes, and what that costs. SQLite still checks every
 * condition itself, so a cursor may give too many rows, but never too few. */
#ifndef QUERY_SQL_PLANNER_H
#define QUERY_SQL_PLANNER_H

#include "analysis/tables/table_set.h"

#include <sqlite3.h>

/* A plan is a number with a test in two bits for each column. Its arguments come in the order of their
 * columns. */
typedef enum column_test { TEST_NONE, TEST_EQUALS, TEST_IS, TEST_IS_NULL } column_test;

static inline column_test plan_test(int plan, unsigned position) {
    return (column_test)((unsigned)plan >> 2 * position & 3);
}

typedef struct planner {
    table_set *set;
    bool may_list_rows; /* SQLite passes off each column of (a, b) IN (...) as a plain a = x */
} planner;

void plan_lookup(const planner *self, table_id table, sqlite3_index_info *info);

#endif
