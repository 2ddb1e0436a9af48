/* Primitives as Java prints them. */
#ifndef ANALYSIS_VALUE_TEXT_H
#define ANALYSIS_VALUE_TEXT_H

#include "snapshot/columns/value_table.h"

void value_put(buffer *out, hl_primitive type, int64_t bits);

/* [1, 2, 3, ...] */
void elements_put(buffer *out, const hl_array *array, uint32_t most, const char *separator);

/* "text", or "the start"... */
void quoted_put(buffer *out, const string_contents *string, uint32_t most_chars);

/* As text if it looks like that, and otherwise as elements. */
void array_put(buffer *out, const hl_array *array, uint32_t most_chars);

#endif
