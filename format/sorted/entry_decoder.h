#ifndef FORMAT_SORTED_ENTRY_DECODER_H
#define FORMAT_SORTED_ENTRY_DECODER_H

#include "base/containers/cursor.h"
#include "format/catalog.h"
#include "format/sorted/entry.h"

/* A shape, with the event of the latest entry that had it. */
typedef struct decoded_entry {
    entry_shape shape;
    union {
        hl_object object;
        hl_pointer pointer;
    };
} decoded_entry;

/* Reads one section at a time. Zeroed to begin with. */
typedef struct entry_decoder {
    cursor columns[ENTRY_COLUMNS];
    hl_id id;
    uint32_t number; /* an index, or a dump of birth */
    uint32_t count;
    ARRAY(decoded_entry) shapes;
    buffer raw; /* the caller puts the section's contents here */
} entry_decoder;

/* With a null catalog the events name no class or field. */
bool entry_decoder_start(entry_decoder *decoder, entry_list list, const catalog *known, hl_error *error);

/* Whether no column has run out, and after the last entry also whether all have been used up. */
bool entry_decoder_is_sound(const entry_decoder *decoder, bool is_at_end);
void entry_decoder_free(entry_decoder *decoder);

bool fail_sorted_dump(hl_error *error);

static inline uint64_t take_small_varint(cursor *in) {
    return in->at != in->end && *in->at < 0x80 ? *in->at++ : cursor_varint(in);
}

static inline decoded_entry *take_step(entry_decoder *decoder) {
    uint64_t code = take_small_varint(&decoder->columns[ENTRY_STEPS]);
    if (code >= decoder->shapes.count) return NULL;
    decoded_entry *entry = &decoder->shapes.items[code];
    decoder->id += entry->shape.gap == GAP_IN_COLUMN ? take_small_varint(&decoder->columns[ENTRY_GAPS])
                                                     : entry->shape.gap;
    return is_id(decoder->id) ? entry : NULL;
}

/* Each is null if the section is damaged. */
static inline decoded_entry *entry_decode_object(entry_decoder *decoder) {
    decoded_entry *entry = take_step(decoder);
    if (!entry) return NULL;
    entry->object.id = decoder->id;
    if (entry->shape.number_mode != NUMBER_IN_SHAPE)
        entry->object.size = cursor_varint(&decoder->columns[ENTRY_NUMBERS]);
    if (entry->shape.kind == OBJECT_BORN_EARLIER)
        decoder->number += (uint32_t)unzigzag(take_small_varint(&decoder->columns[ENTRY_FAR]));
    return entry;
}

static inline decoded_entry *entry_decode_pointer(entry_decoder *decoder) {
    decoded_entry *entry = take_step(decoder);
    cursor *near = &decoder->columns[ENTRY_NEAR];
    if (!entry || near->at == near->end) return NULL;
    const entry_shape *shape = &entry->shape;
    hl_pointer *pointer = &entry->pointer;
    if (shape->number_mode != NUMBER_IN_SHAPE) {
        pointer->index = (shape->gap == 0 ? decoder->number : 0) +
                         (shape->number_mode == NUMBER_IS_STEP
                              ? shape->number
                              : (uint32_t)take_small_varint(&decoder->columns[ENTRY_NUMBERS]));
    }
    decoder->number = pointer->index;
    uint64_t code = *near->at++;
    if (code == UINT8_MAX) code = cursor_varint(&decoder->columns[ENTRY_FAR]);
    pointer->from = decoder->id;
    pointer->to = (code & 1 ? pointer->from : pointer->to) + unzigzag(code >> 1);
    return is_id(pointer->to) ? entry : NULL;
}

#endif
