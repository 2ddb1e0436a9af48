/* A sorted dump is two lists in order of id, one of objects and one of pointers. Their items are entries.
 * README.md explains the coding. */
#ifndef FORMAT_SORTED_ENTRY_H
#define FORMAT_SORTED_ENTRY_H

#include "base/containers/array.h"
#include "format/section.h"

#include <heaplapse/events.h>

typedef enum entry_list { LIST_OBJECTS, LIST_POINTERS, LIST_COUNT } entry_list;

enum { SECTION_ENTRIES = 1 << 16, ENTRIES_MAX_RAW = 4 << 20 };

/* The last is new in this file, but was first seen in a dump that the file lacks. */
enum { OBJECT_NONE, OBJECT_NEW, OBJECT_SURVIVED, OBJECT_RETURNED, OBJECT_BORN_EARLIER };

static inline bool is_id(hl_id id) {
    return id - 1 < HL_MAX_ID;
}

typedef struct object_entry {
    hl_id id;
    uint64_t size;
    uint32_t type;
    uint32_t born; /* only with OBJECT_BORN_EARLIER */
    uint8_t state;
} object_entry;

typedef struct pointer_entry {
    hl_id from;
    hl_id to;
    uint32_t index;
    uint32_t holder;
    uint8_t kind;
    uint8_t strength;
} pointer_entry;

/* Takes a dump's objects, and then its pointers. Each is false to stop. */
typedef struct entry_sink {
    void *context;
    bool (*object)(void *context, const object_entry *entry);
    bool (*pointer)(void *context, const pointer_entry *entry);
} entry_sink;

enum { ENTRY_SHAPES, ENTRY_STEPS, ENTRY_GAPS, ENTRY_NUMBERS, ENTRY_NEAR, ENTRY_FAR, ENTRY_COLUMNS };
enum { NUMBER_IN_SHAPE, NUMBER_IS_STEP, NUMBER_IN_COLUMN };

/* A shape's gap is smaller, or this to say that it is in the column. */
enum { GAP_IN_COLUMN = 8 };

/* All that an entry has in common with others. It has no padding, so it can be hashed and compared as bytes.
 */
typedef struct entry_shape {
    uint32_t type;   /* or the holder */
    uint32_t number; /* the size, or the index */
    uint16_t kind;   /* or the object's state */
    uint16_t strength;
    uint16_t gap; /* from the id, or the source, of the entry before */
    uint16_t number_mode;
} entry_shape;

static inline int pointer_order(const pointer_entry *a, const pointer_entry *b) {
    if (a->from != b->from) return COMPARE(a->from, b->from);
    if (a->kind != b->kind) return COMPARE(a->kind, b->kind);
    return a->index != b->index ? COMPARE(a->index, b->index) : COMPARE(a->to, b->to);
}

static inline section_kind section_of_list(entry_list list) {
    return list == LIST_OBJECTS ? SECTION_OBJECTS : SECTION_POINTERS;
}

#endif
