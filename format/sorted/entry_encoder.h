#ifndef FORMAT_SORTED_ENTRY_ENCODER_H
#define FORMAT_SORTED_ENTRY_ENCODER_H

#include "format/sorted/entry.h"

typedef struct encoded_shape {
    entry_shape shape;
    hl_id last_target;
} encoded_shape;

/* Builds one section at a time, of at most SECTION_ENTRIES. A zeroed encoder is empty. */
typedef struct entry_encoder {
    buffer parts[1 + ENTRY_COLUMNS]; /* the directory, then the columns */
    uint32_t count;
    hl_id last_id;
    uint32_t last_number; /* an index, or a dump of birth */
    uint32_t shape_count;
    uint32_t slots[2 * SECTION_ENTRIES]; /* a hash table of positions in shapes, plus 1 */
    encoded_shape shapes[SECTION_ENTRIES];
} entry_encoder;

void entry_encode_object(entry_encoder *encoder, const object_entry *object);
void entry_encode_pointer(entry_encoder *encoder, const pointer_entry *pointer);

/* Completes `parts`. */
void entry_encoder_seal(entry_encoder *encoder);
void entry_encoder_reset(entry_encoder *encoder);
void entry_encoder_free(entry_encoder *encoder);

#endif
