/* An HPROF file as a source. Its *outline* is a recording of all but its objects, which the cache keeps, so
 * the file itself is read only to build a column. */
#ifndef SNAPSHOT_SOURCE_HPROF_SOURCE_H
#define SNAPSHOT_SOURCE_HPROF_SOURCE_H

#include "snapshot/cache/column_set.h"
#include "snapshot/source/source.h"

typedef struct hprof_facts {
    uint64_t objects;
    uint32_t address_shift;
    uint32_t is_whole;
    uint32_t int_array_class; /* both 0 if it can have no fillers */
    uint32_t filler_class;
} hprof_facts;

typedef struct hprof_source {
    hash128 key;
    column_set outline;
    hprof_facts facts;
    hl_counts *class_totals; /* by class number; null until they have been counted */

    hprof_bytes bytes;
    bool is_indexed;
    hprof_heap heap;
} hprof_source;

/* Feeds the outline to the source's parser. */
bool hprof_source_open(source *recording, hl_error *error);
void hprof_source_close(hprof_source *self); /* accepts null */

const uint8_t *hprof_source_outline(const hprof_source *self);
uint64_t hprof_source_address(const hprof_source *self, hl_id id);

/* Between these two, the file is indexed and its parts can be delivered. The first gives their count. Only
 * one thread may be between them. The index is small, and stays for the next time. */
size_t hprof_source_begin_parts(const source *recording, hl_error *error);
void hprof_source_end_parts(const source *recording);

/* The events that the outline lacks. */
bool hprof_source_play(const source *recording, const hub *listeners, hl_error *error);

#endif
