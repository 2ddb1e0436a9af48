/* The fields that a class declares, from HotSpot's own description. Unlike JVMTI's, it is there during a
 * pause and before the class is prepared. */
#ifndef AGENT_ENGINES_DIRECT_HOTSPOT_FIELDS_H
#define AGENT_ENGINES_DIRECT_HOTSPOT_FIELDS_H

#include "agent/engines/direct/hotspot/layout.h"

typedef struct field_reader {
    const hotspot *spot;
    address klass;
    address next;
    uint32_t declared_left;
    uint32_t injected_left;
    const char *unlisted_name;

    /* Of the field last read. */
    address name; /* a Symbol */
    uint32_t offset;
    bool is_static;
    bool is_reference;
    char type_code; /* the first character of its descriptor */
    bool is_listed; /* by JVMTI, which leaves out those that the JVM adds or hides */
} field_reader;

field_reader fields_of(const hotspot *spot, address klass);
bool field_next(field_reader *reader);

/* Of a declared or an injected field; 0 if there is none. */
uint32_t field_offset(const hotspot *spot, address klass, const char *name);

/* JVMTI counts the fields of every interface first, then those of Object down to the class. */
uint32_t first_field_index(const hotspot *spot, address klass);
uint32_t listed_field_count(const hotspot *spot, address klass);

bool symbol_is(const hotspot *spot, address symbol, const char *text);

/* With slashes, and only for classes that no other loader may define. */
static inline bool klass_is(const hotspot *spot, address klass, const char *name) {
    return symbol_is(spot, read_word(klass + spot->meta.name), name);
}

static inline address klass_super(const hotspot *spot, address klass) {
    return read_word(klass + spot->meta.super);
}

/* HotSpot's own arrays have a 32-bit length, and then their items, aligned (oops/array.hpp). */
static inline uint32_t vm_array_length(address array) {
    return array ? read_u32(array) : 0;
}

static inline address vm_array_item(address array, uint32_t index, size_t item_bytes) {
    return array + (item_bytes > 4 ? item_bytes : 4) + index * item_bytes;
}

static inline address pool_slot(const hotspot *spot, address pool, uint32_t index) {
    return pool + spot->meta.pool_size + (address)index * WORD_BYTES;
}

#endif
