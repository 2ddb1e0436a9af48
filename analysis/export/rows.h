/* A recording as the rows of schema.h's tables. */
#ifndef ANALYSIS_ROWS_H
#define ANALYSIS_ROWS_H

#include "analysis/export/schema.h"
#include "snapshot/source/source.h"

/* Pointers, roots, threads and values are those of dumps first..last; the other tables cover all. */
bool rows_export(const source *recording, uint32_t first, uint32_t last, const row_sink *sink,
                 hl_error *error);

/* Its part that gives each object of any dump, in order of id. */
bool rows_of_objects(const source *recording, const row_sink *sink, hl_error *error);

#endif
