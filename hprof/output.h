/* Writes HPROF records with ids of eight bytes, and gathers those of the heap into segments. */
#ifndef HPROF_OUTPUT_H
#define HPROF_OUTPUT_H

#include "base/containers/buffer.h"
#include "base/containers/id_map.h"
#include "base/text/error.h"
#include "hprof/tags.h"

#include <heaplapse/writer.h>

enum { HPROF_ID_BYTES = 8 };

/* Set the first group and zero the rest. A failure sets the error, and later calls do nothing. */
typedef struct hprof_output {
    hl_sink sink;
    void *context;
    hl_error *error;

    buffer pending;
    bool is_segment; /* what is pending still needs its head */
    id_map texts;
} hprof_output;

void hprof_put_header(hprof_output *out, uint64_t time_ms);

/* Exactly so many bytes must follow. */
void hprof_begin(hprof_output *out, unsigned tag, uint64_t body_bytes);
void hprof_put(hprof_output *out, uint64_t value, size_t bytes);
void hprof_put_zeros(hprof_output *out, uint64_t bytes);

/* The next bytes, zeroed, for the caller to fill before any other call. Null on failure. */
uint8_t *hprof_put_room(hprof_output *out, size_t bytes);

/* Writes a record for a text that is new, so its first use must be between records and before the heap. */
uint64_t hprof_text_id(hprof_output *out, const char *text);

/* Ends the heap, and frees it. */
bool hprof_finish(hprof_output *out);

static inline void hprof_store(uint8_t *place, uint64_t value, size_t bytes) {
    value = __builtin_bswap64(value << (64 - 8 * bytes));
    memcpy(place, &value, bytes);
}

static inline size_t hprof_stored_bytes(hl_primitive type) {
    return type == HL_NOT_PRIMITIVE ? HPROF_ID_BYTES : primitive_bytes(type);
}

#endif
