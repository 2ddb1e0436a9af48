/* Sections of primitive fields and arrays. README.md has their columns. */
#ifndef FORMAT_VALUES_H
#define FORMAT_VALUES_H

#include "base/containers/buffer.h"
#include "base/containers/cursor.h"
#include "format/catalog.h"
#include "format/events/hub.h"

enum { VALUE_HEADS, VALUE_IDS, VALUE_NUMBERS, VALUE_ELEMENTS, VALUE_COLUMNS, VALUE_PARTS };

/* Builds one section at a time. A zeroed encoder is empty. */
typedef struct value_encoder {
    buffer parts[VALUE_PARTS]; /* the directory, then the columns */
    hl_id last_object;
} value_encoder;

void values_put_value(value_encoder *encoder, const hl_value *value);
void values_put_array(value_encoder *encoder, const hl_array *array);
bool values_are_full(const value_encoder *encoder);

/* Completes `parts`. False if there is nothing in them. */
bool values_seal(value_encoder *encoder);
void values_reset(value_encoder *encoder);
void values_free(value_encoder *encoder);

bool values_decode(cursor section, const catalog *known, const hub *listeners, hl_error *error);

#endif
