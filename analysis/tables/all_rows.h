/* Every row of the tables that an export has. */
#ifndef ANALYSIS_TABLES_ALL_ROWS_H
#define ANALYSIS_TABLES_ALL_ROWS_H

#include "analysis/tables/schema.h"
#include "snapshot/source/source.h"

/* Takes the rows of all tables, in any order. It returns false once it has said or set what is wrong. */
typedef struct row_sink {
    void *context;
    bool (*take)(void *context, table_id table, const cell *cells);
} row_sink;

/* The tables that are OF_CHOSEN_DUMPS have dumps first..last. */
bool rows_export(source *recording, uint32_t first, uint32_t last, const row_sink *sink, hl_error *error);

#endif
