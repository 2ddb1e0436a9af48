/* Reads an HPROF heap dump as a recording of one dump, in which every object is new. */
#ifndef HPROF_IMPORT_H
#define HPROF_IMPORT_H

#include "base/text/error.h"
#include "format/events/hub.h"

/* The engine of such a dump. */
#define HPROF_ENGINE "hprof"

/* `max_array` is 0 to leave out all values and addresses. Of a file that is cut short it delivers what there
 * is, as a whole dump with no recording_end. Then the status is HL_TRUNCATED, and otherwise as a parser's. */
hl_status hprof_import(const uint8_t *bytes, size_t size, uint32_t max_array, const hub *listeners,
                       hl_error *error);

#endif
