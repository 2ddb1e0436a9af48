/* Keeps every event from one source of tiles, so that a browser can go to any of them. The pictures and a
 * GCspy trace of the same events lie in temporary files. One thread adds, and any may read. */
#ifndef CLI_VIEW_TAPE_H
#define CLI_VIEW_TAPE_H

#include "gcspy/updates.h"

#include <jansson.h>
#include <pthread.h>
#include <zlib.h>

enum { ROW_HEAD = 3 };

typedef struct tape {
    pthread_mutex_t lock;
    json_t *heading; /* the server's name and info, its events and its spaces; null until the boot */
    size_t space_count;
    size_t row_width;
    ARRAY(int32_t)
    rows; /* for each event: id, elapsed, compensation, each space's picture, each event's count */
    int32_t current_pictures[HL_GCSPY_MAX_IDS];
    int pictures_fd;
    ARRAY(uint64_t) picture_ends;
    int trace_fd;
    gzFile trace;
    uint64_t trace_bytes; /* before compression */
    hl_error error;       /* why it takes no more */
} tape;

void tape_open(tape *self);
void tape_close(tape *self);

/* Forgets all. Nothing may be adding to it. */
void tape_clear(tape *self);

/* Its callbacks add to the tape. */
update_reader tape_reader(tape *self);

/* Adds the heading's keys and `event_count`. */
void tape_describe(tape *self, json_t *object);

/* An array of at most so many rows, each an array. */
json_t *tape_rows(tape *self, size_t first, size_t most);

/* False if there is no such. */
bool tape_picture(tape *self, uint64_t number, buffer *out);

/* The trace so far, from its start, and its size. Null if there is none. */
gzFile tape_open_trace(tape *self, uint64_t *size);

#endif
