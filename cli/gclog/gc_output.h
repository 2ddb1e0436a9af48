/* A GC log's figures as text and JSON, and its events as CSV. */
#ifndef CLI_GCLOG_GC_OUTPUT_H
#define CLI_GCLOG_GC_OUTPUT_H

#include "analysis/gc/gc_figures.h"

#include <jansson.h>

void gc_print_text(const gc_figures *figures);
json_t *gc_document(const gc_figures *figures);

void gc_print_csv_titles(void);
void gc_print_csv_row(const gc_event *event);

/* Joined by commas; "" if none is known. It lasts until the next call. */
const char *collectors_text(const gc_figures *figures);

/* A sentence or two on the heap after collection. It lasts until the next call. */
const char *trend_text(const gc_figures *figures);

#endif
