/* Gives the objects of a snapshot their ids and their classes, while the program runs. An address is now only
 * a key: nothing is read from the heap. */
#ifndef AGENT_ENGINES_DIRECT_SNAPSHOT_RESOLUTION_H
#define AGENT_ENGINES_DIRECT_SNAPSHOT_RESOLUTION_H

#include "agent/engines/direct/marking/record.h"
#include "agent/engines/direct/snapshot/capture.h"

/* Set `shot` and zero the rest. */
typedef struct resolution {
    capture *shot;
    hl_id *ids;                  /* by position in the snapshot */
    id_map tags;                 /* address -> tag, for those that have one */
    ARRAY(class_record *) types; /* by shape */
    uint64_t tagged;
} resolution;

/* Tags the objects that spares were pointed at, and so must come before the class table next meets the JVM's
 * classes. */
bool resolution_find_ids(resolution *known);

/* After that meeting. */
bool resolution_find_types(resolution *known);
void resolution_free(resolution *known);

/* 0 if it is not in the snapshot. */
static inline hl_id resolved_id(const resolution *known, address object) {
    const heap_map *map = &known->shot->marks.map;
    return heap_map_has(map, object) ? known->ids[heap_map_position(map, object)] : 0;
}

/* Goes through the snapshot's objects. Set `shot` and zero the rest. */
typedef struct snapshot_reader {
    const capture *shot;
    size_t next_stretch;
    stretch_reader addresses;
    uint64_t next_byte;

    /* Of the object last read. */
    address object;
    record_head head;
    const shape *form;
    uint32_t extent;
    address references; /* in the snapshot */
} snapshot_reader;

static inline bool snapshot_next(snapshot_reader *reader) {
    const capture *shot = reader->shot;
    while (reader->addresses.left == 0) {
        if (reader->next_stretch == shot->marks.map.stretch_count) return false;
        reader->addresses = stretch_read(&shot->marks.map, reader->next_stretch++);
    }
    address record = (address)shot->copy.bytes + reader->next_byte;
    reader->object = stretch_next(&reader->addresses);
    memcpy(&reader->head, memory_at(record), sizeof reader->head);
    reader->form = shot->marks.shapes.shapes.items[reader->head.shape];
    reader->extent = reader->form->extent_at ? read_u32(record + sizeof reader->head) : 0;
    reader->references = record + sizeof reader->head + (reader->form->extent_at ? sizeof reader->extent : 0);
    reader->next_byte += record_bytes(&shot->setup->layout.spot, reader->form, reader->extent);
    return true;
}

#endif
