/* Columns of text, each as wide as its widest cell. */
#ifndef CLI_OUTPUT_TABLE_H
#define CLI_OUTPUT_TABLE_H

#include "base/containers/array.h"
#include "base/text/error.h"

/* Zeroed to begin with. */
typedef struct table {
    ARRAY(bool) is_left_aligned;
    ARRAY(char *) cells;
} table;

/* Titles joined by |, before any cell. A title that starts with < is aligned left. */
void table_columns(table *self, const char *titles);

/* Cells fill the rows from left to right. */
PRINTF_LIKE(2) void table_cell(table *self, const char *format, ...);
void table_count(table *self, uint64_t count);
void table_size(table *self, uint64_t bytes);

/* Prints and frees it. */
void table_print(table *self);

#endif
