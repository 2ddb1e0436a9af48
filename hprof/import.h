/* Reads an HPROF heap dump as a recording of one dump, in which every object is new. */
#ifndef HPROF_IMPORT_H
#define HPROF_IMPORT_H

#include "hprof/contents.h"
#include "hprof/threads.h"

/* The engine of such a dump. */
#define HPROF_ENGINE "hprof"

/* `max_array` is 0 to leave out all values and addresses. Of a file that is cut short it delivers what there
 * is, as a whole dump with no recording_end. Then the status is HL_TRUNCATED, and otherwise as a parser's. */
hl_status hprof_import(const hprof_bytes *bytes, uint32_t max_array, const hub *listeners, hl_error *error);

/* The same in steps, for a reader that takes the objects on several threads. */
typedef struct hprof_heap {
    hprof_index index;
    class_list classes;
    thread_list threads;
    heap_layout layout;
} hprof_heap;

/* Close it either way. It must not move. */
bool hprof_heap_open(hprof_heap *heap, const hprof_bytes *bytes, hl_error *error);
void hprof_heap_close(hprof_heap *heap);

/* Every event but those of objects. Call it at most once. */
bool hprof_deliver_outline(hprof_heap *heap, const hub *listeners, hl_error *error);

typedef struct hprof_reading {
    uint32_t max_array;     /* or WHOLE_ARRAYS */
    const uint64_t *chosen; /* a bit for each id; null for all */
} hprof_reading;

/* Each object of one of the index's parts, with its pointers and its values, as far as the listeners ask for
 * them. A pointer may lead to an object of any part. Fillers come as int[]. */
bool hprof_deliver_part(const hprof_heap *heap, size_t part, hprof_reading wanted, const hub *listeners,
                        hl_error *error);

/* Sets the error for a file that is cut short. */
void hprof_tell_cut(uint64_t objects, hl_error *error);

#endif
