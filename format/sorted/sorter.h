/* Holds a dump's objects and pointers, which come in any order, in about 5 bytes each, and gives them back
 * sorted. */
#ifndef FORMAT_SORTED_SORTER_H
#define FORMAT_SORTED_SORTER_H

#include "base/containers/id_map.h"
#include "format/sorted/entry.h"

/* The entries of one list whose ids or sources differ only in their low bits, as a list of chunks. */
typedef struct bucket {
    uint64_t key;
    struct bucket_chunk *first;
    struct bucket_chunk *last;
    uint8_t *at;
    uint8_t *end;
} bucket;

typedef struct bucket_list {
    ARRAY(bucket) all;
    id_map positions; /* a key + 1 -> a position + 1 */
    bucket *recent;
} bucket_list;

/* Set the first group and zero the rest. */
typedef struct sorter {
    bool (*may_grow)(void *context, uint64_t bytes); /* to so many in all */
    void *context;

    bucket_list lists[LIST_COUNT];
    pointer_entry last_pointer;
    ARRAY(uint8_t *) slabs;
    size_t left_in_slab;
} sorter;

/* Each is false, and takes nothing, if memory is short or it may not grow. */
bool sorter_add_object(sorter *self, const object_entry *object);
bool sorter_add_pointer(sorter *self, const pointer_entry *pointer);

uint64_t sorter_bytes(const sorter *self);

/* It can be done again, but nothing can be added afterwards. False if the sink stops it or memory is short.
 */
bool sorter_play(sorter *self, const entry_sink *sink);

/* It may be used again afterwards. */
void sorter_clear(sorter *self);

#endif
