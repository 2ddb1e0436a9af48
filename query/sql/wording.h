/* What a query's text names, and what to say when SQLite refuses it. */
#ifndef QUERY_SQL_WORDING_H
#define QUERY_SQL_WORDING_H

#include "base/text/error.h"

/* Whether it has this identifier, bare or quoted, outside its strings and comments. */
bool sql_names(const char *sql, const char *name);

/* Whether it may have a row value before IN, as in (a, b) IN (...). */
bool sql_may_list_rows(const char *sql);

/* Each sets the error. The first adds the fix to SQLite's message, where one is known. */
bool fail_in_sql(const char *sql, const char *message, hl_error *error);
bool fail_for_writing(hl_error *error);
bool fail_for_oql(const char *cause, hl_error *error);

#endif
