/* One dump as HPROF, with its ids as the addresses. */
#ifndef ANALYSIS_HPROF_EXPORT_H
#define ANALYSIS_HPROF_EXPORT_H

#include "snapshot/source/source.h"

#include <heaplapse/writer.h>

bool hprof_export(const source *recording, uint32_t dump, hl_sink sink, void *context, hl_error *error);

#endif
