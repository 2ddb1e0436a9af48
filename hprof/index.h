/* Where everything lies in an HPROF file. Its objects get the ids 1, 2, 3... in order of address. */
#ifndef HPROF_INDEX_H
#define HPROF_INDEX_H

#include "base/containers/buffer.h"
#include "base/containers/id_index.h"
#include "hprof/scanner.h"

typedef struct hprof_index {
    hprof_file file;
    bool is_whole;
    bool has_repeats; /* of an address, or an object at address 0 */
    uint64_t shortened_arrays;
    hprof_parts parts;
    unsigned address_shift; /* so many low bits are 0 in every address */
    id_index addresses;
    const uint8_t **objects; /* by id */
    ARRAY(const uint8_t *) classes;
    ARRAY(const uint8_t *) roots;

    id_map texts; /* these three from an id, or a serial number + 1, to a place in the file */
    id_map frames;
    id_map traces;
    id_map class_names;   /* address -> text */
    id_map class_serials; /* serial number + 1 -> address */
} hprof_index;

/* Free it either way. It must not move. */
bool hprof_index_build(hprof_index *index, const hprof_bytes *bytes, hl_error *error);
void hprof_index_free(hprof_index *index);

/* Frees `objects` if reading the parts does not need them. hprof_object then no longer works. */
void hprof_index_keep_only_parts(hprof_index *index);

/* Ready to be read. The error is for a file that has changed since it was indexed. */
static inline hprof_part hprof_part_at(const hprof_index *index, size_t position, hl_error *error) {
    hprof_part part = index->parts.items[position];
    part.start.error = error;
    return part;
}

/* 0 if the file has no object there. */
static inline hl_id hprof_id_at(const hprof_index *index, uint64_t address) {
    uint64_t slot = address >> index->address_shift;
    return slot << index->address_shift == address && address != 0 ? id_index_find(&index->addresses, slot)
                                                                   : 0;
}

static inline hprof_record hprof_object(const hprof_index *index, hl_id id) {
    return hprof_record_at(&index->file, index->objects[id]);
}

/* The body of a record in one of the three maps; a failed cursor if there is none. */
cursor hprof_look_up(const hprof_index *index, const id_map *map, uint64_t key);

/* Replaces the buffer's contents. It is in the JVM's modified UTF-8, and "?" if the file lacks it. */
const char *hprof_text(const hprof_index *index, uint64_t id, buffer *out);

#endif
