/* Recordings made in code, and transcripts of what a listener hears. */
#ifndef TESTS_SUPPORT_SYNTHETIC_H
#define TESTS_SUPPORT_SYNTHETIC_H

#include "format/events/hub.h"
#include "tests/support/shell.h"

#include <heaplapse/heaplapse.h>

/* Events sent to `out` go to both `bytes` and `transcript`. It lasts until the test ends. */
typedef struct synthetic {
    hub out;
    hl_writer *writer;
    buffer bytes;
    buffer transcript;
} synthetic;

/* It has had its `recording` event. */
synthetic *synthetic_begin(void);
void synthetic_end(synthetic *made);
void synthetic_save(const synthetic *made, const char *path);

void synthetic_dump_begin(synthetic *made, uint32_t number, const char *label);
void synthetic_dump_end(synthetic *made, uint32_t number);

/* A closed, consistent recording in which objects are born, survive, vanish and return. */
synthetic *random_recording(uint64_t seed, uint32_t dumps, size_t objects);

/* Appends a line for each event that a writer takes. */
hl_listener transcript_listener(buffer *transcript);

/* An empty buffer that lasts until the test ends. */
buffer *scratch_buffer(void);

#endif
