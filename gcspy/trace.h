/* The trace files of the original GCspy tools. A trace is a Java serialization stream of data blocks, which
 * hold the boot messages and then records. An array or a string in a record is a serialization stream of its
 * own. Only those few forms are read, and no object is built. */
#ifndef GCSPY_TRACE_H
#define GCSPY_TRACE_H

#include "gcspy/updates.h"

#include <stdio.h>

#define JAVA_STREAM_START "\xac\xed\x00\x05"

enum { TRACE_STREAM, TRACE_CONTROL, TRACE_EVENT_COUNTS, TRACE_EVENT, TRACE_SPACE_INFO, TRACE_SPACE };

/* java.io.ObjectStreamConstants */
enum {
    JAVA_NULL = 0x70,
    JAVA_CLASS = 0x72,
    JAVA_STRING = 0x74,
    JAVA_ARRAY = 0x75,
    JAVA_BLOCK = 0x77,
    JAVA_END_BLOCK = 0x78,
    JAVA_RESET = 0x79,
    JAVA_LONG_BLOCK = 0x7a,
    JAVA_LONG_STRING = 0x7c,
    JAVA_SERIALIZABLE = 2,
    JAVA_STREAM_START_BYTES = 4
};

/* Reads an uncompressed trace into a zeroed reader, until it ends or a callback returns false.
 * HL_TRUNCATED if it ends within a record, as it does when its recorder was killed. */
bool trace_read(FILE *file, update_reader *reader, hl_error *error);

/* Each appends to a trace. The second leaves the spaces marked as unchanged. */
void trace_put_start(buffer *out, gcspy_model *model);
void trace_put_event(buffer *out, gcspy_model *model, const gcspy_event *event);

#endif
