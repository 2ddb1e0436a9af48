/* Primitives as Java prints them. */
#ifndef ANALYSIS_VALUE_TEXT_H
#define ANALYSIS_VALUE_TEXT_H

#include "base/containers/buffer.h"
#include "format/events/primitive.h"

void value_put(buffer *out, hl_primitive type, int64_t bits);

/* [1, 2, 3, ...] */
void elements_put(buffer *out, const hl_array *array, uint32_t most, const char *separator);

#endif
