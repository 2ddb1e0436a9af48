/* How the JVM was started, as far as its heap tells. */
#ifndef ANALYSIS_SUSPECTS_SETTINGS_H
#define ANALYSIS_SUSPECTS_SETTINGS_H

#include "snapshot/columns/graph.h"

/* Adds the main class or jar, with its arguments, if they are known. */
bool settings_put_command(buffer *out, const graph *heap, hl_error *error);

/* What -Xmx allows, or 0 if that is not known. */
bool settings_find_heap_limit(uint64_t *bytes, const graph *heap, hl_error *error);

#endif
