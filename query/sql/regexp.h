/* TEXT REGEXP PATTERN: whether a POSIX extended expression matches anywhere in the text. */
#ifndef QUERY_SQL_REGEXP_H
#define QUERY_SQL_REGEXP_H

#include <sqlite3.h>
#include <stdbool.h>

bool regexp_register(sqlite3 *database);

#endif
