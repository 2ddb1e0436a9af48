/* The two forms of the tables. Each sets the query's error or says what is wrong. */
#ifndef CLI_EXPORT_TABLE_FILES_H
#define CLI_EXPORT_TABLE_FILES_H

#include "analysis/tables/schema.h"
#include "cli/asking.h"

bool export_sqlite(const invocation *call, query *asked, uint32_t first, uint32_t last, const char *path);

/* FOLDER/TABLE/recording=NAME/data.csv, so that one folder takes any number of recordings. */
bool export_csv(const invocation *call, query *asked, uint32_t first, uint32_t last, const char *folder,
                const char *name);

/* An empty text is "", and a null is nothing. */
void csv_put_cell(buffer *out, const cell *value);

#endif
