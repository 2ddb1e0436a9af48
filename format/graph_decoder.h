#ifndef FORMAT_GRAPH_DECODER_H
#define FORMAT_GRAPH_DECODER_H

#include "base/containers/cursor.h"
#include "format/catalog.h"
#include "format/events/hub.h"

/* Notifies the listeners of each object and pointer in a graph section that has been decompressed. */
bool graph_decode(cursor section, const catalog *known, const hub *listeners, hl_error *error);

#endif
