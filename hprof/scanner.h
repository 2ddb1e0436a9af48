/* Cuts an HPROF file into its records, and those of its first heap into theirs. */
#ifndef HPROF_SCANNER_H
#define HPROF_SCANNER_H

#include "base/containers/array.h"
#include "base/containers/cursor.h"
#include "base/text/error.h"
#include "hprof/tags.h"

typedef struct hprof_bytes {
    const uint8_t *start;
    size_t size;
    bool is_mapped; /* from a file, so the memory of a part that has been read can be given back */

    /* Optional. It is asked after each part, on any thread, and sets the error to end the reading. */
    bool (*goes_on)(const void *context, hl_error *error);
    const void *context;
} hprof_bytes;

typedef struct hprof_file {
    hprof_bytes bytes;
    const uint8_t *start;
    cursor records;
    size_t id_bytes;
    uint64_t time_ms;
    bool is_of_android;
} hprof_file;

typedef struct hprof_record {
    unsigned tag;
    const uint8_t *start;
    cursor body; /* of an object, its fields or as many of its elements as the file has; of a root, all but
                    its id */
    uint64_t address;       /* of an object or a root */
    uint64_t class_address; /* of an instance or an array of references */
    hl_primitive type;      /* of an array's elements */
    uint32_t length;
} hprof_record;

typedef struct hprof_scanner {
    const hprof_file *file;
    hl_error *error;
    cursor rest;
    cursor segment;
    bool segment_is_cut;
    bool is_whole; /* it has met the end of the heap */
} hprof_scanner;

bool hprof_open(hprof_file *file, const hprof_bytes *contents, hl_error *error);

static inline hprof_scanner hprof_scan(const hprof_file *file, hl_error *error) {
    return (hprof_scanner){.file = file, .error = error, .rest = file->records};
}

/* False at the end, where the file is cut, and with the error set where it is damaged. */
bool hprof_next(hprof_scanner *scanner, hprof_record *record);

/* A run of records that one thread reads while others read theirs. */
enum { HPROF_PART_BYTES = 1 << 20 };

typedef struct hprof_part {
    hprof_scanner start;
    const uint8_t *end;
    uint64_t lowest_address; /* these two of its objects, once it is indexed */
    uint64_t highest_address;
} hprof_part;

typedef ARRAY(hprof_part) hprof_parts;

static inline const uint8_t *hprof_position(const hprof_scanner *scanner) {
    return cursor_left(&scanner->segment) > 0 ? scanner->segment.at : scanner->rest.at;
}

/* As hprof_next, from the part's start on. */
static inline bool hprof_next_in(hprof_part *part, hprof_record *record) {
    return hprof_position(&part->start) < part->end && hprof_next(&part->start, record);
}

/* Cuts the file between its segments without reading them, so a part may be large. False if memory is short.
 */
bool hprof_split(const hprof_file *file, hprof_parts *parts);

/* What makes a file that is cut short end with a whole record, so that more can follow it. */
typedef struct hprof_mending {
    uint64_t size;          /* the file is to be cut to this, or filled up with zeros */
    uint64_t length_offset; /* where the last segment's length is to be written; or 0 */
    uint32_t segment_length;
    bool is_whole;
} hprof_mending;

/* A record begins at the offset, or that is 0. */
hprof_mending hprof_find_mending(const hprof_file *file, uint64_t offset, hl_error *error);

/* Gives back the memory of what has been read outside the parts. */
void hprof_release(const hprof_bytes *bytes);

/* Call it once a part has been read. False, with the error set, if the reading is to end. */
bool hprof_leave(const hprof_part *part, hl_error *error);

/* Reads again what a scanner gave. The first is for a record of the heap. */
hprof_record hprof_record_at(const hprof_file *file, const uint8_t *start);
cursor hprof_body_at(const hprof_file *file, const uint8_t *start);

static inline bool hprof_is_object(const hprof_record *record) {
    return record->tag >= HPROF_CLASS && record->tag <= HPROF_PRIMITIVE_ARRAY;
}

/* Those of an array's elements, were they all in the file. */
static inline uint64_t hprof_element_bytes(const hprof_file *file, const hprof_record *array) {
    return array->length * (array->type == HL_NOT_PRIMITIVE ? file->id_bytes : primitive_bytes(array->type));
}

/* A record's length has 32 bits, and HotSpot leaves out the elements that do not fit. */
static inline bool hprof_is_shortened(const hprof_file *file, const hprof_record *record) {
    enum { MOST_HEAD_BYTES = 40 };
    return hprof_element_bytes(file, record) - (UINT32_MAX - MOST_HEAD_BYTES) <= MOST_HEAD_BYTES;
}

/* A number of up to eight bytes. */
static inline uint64_t hprof_take(cursor *in, size_t bytes) {
    if (cursor_left(in) < bytes) return cursor_fail(in);
    uint64_t value = 0;
    if (cursor_left(in) >= sizeof value) {
        memcpy(&value, in->at, sizeof value);
        value = __builtin_bswap64(value) >> (64 - 8 * bytes);
    } else {
        for (size_t i = 0; i < bytes; i++) value = value << 8 | in->at[i];
    }
    in->at += bytes;
    return value;
}

static inline void hprof_skip(cursor *in, uint64_t bytes) {
    if (bytes > cursor_left(in)) bytes = cursor_fail(in);
    in->at += bytes;
}

/* HL_NOT_PRIMITIVE for a reference. */
static inline hl_primitive hprof_take_type(cursor *in) {
    uint64_t type = hprof_take(in, 1);
    if (type != HPROF_REFERENCE && !is_primitive(type)) cursor_fail(in);
    return is_primitive(type) ? (hl_primitive)type : HL_NOT_PRIMITIVE;
}

static inline size_t hprof_value_bytes(const hprof_file *file, hl_primitive type) {
    return type == HL_NOT_PRIMITIVE ? file->id_bytes : primitive_bytes(type);
}

/* A class's record, with a cursor at the first entry of each list. */
typedef struct hprof_class {
    uint64_t superclass, loader, signers, domain;
    uint32_t instance_bytes; /* in the heap on Android, and otherwise in this file */
    uint32_t constant_count, static_count, field_count;
    cursor constants, statics, fields;
} hprof_class;

/* From the body of such a record. */
hprof_class hprof_take_class(const hprof_file *file, cursor *in);

#endif
