/* Writes events as a recording. A writer is a listener, so a parser can feed it. */
#ifndef HEAPLAPSE_WRITER_H
#define HEAPLAPSE_WRITER_H

#include <heaplapse/listener.h>

typedef struct hl_writer hl_writer;

/* Stores all the bytes and returns 0, or returns an errno value. */
typedef int (*hl_sink)(void *context, const void *bytes, size_t size);

/* Null if memory is short. */
HL_API hl_writer *hl_writer_create(hl_sink sink, void *context);

/* Writes nothing: a recording is whole once it has had its recording_end. */
HL_API void hl_writer_free(hl_writer *writer);

/* Borrowed. It takes events in the order of docs/reference/library.md, numbers dumps itself, and works out
 * totals. When dump_end returns, the sink has the whole dump. After any failure every callback returns
 * HL_STOP. */
HL_API const hl_listener *hl_writer_listener(hl_writer *writer);

/* Borrowed, and never null. */
HL_API const hl_error *hl_writer_error(const hl_writer *writer);

#endif
