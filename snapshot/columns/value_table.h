/* The primitive fields and arrays of one dump, by node. */
#ifndef SNAPSHOT_COLUMNS_VALUE_TABLE_H
#define SNAPSHOT_COLUMNS_VALUE_TABLE_H

#include "base/containers/buffer.h"
#include "format/events/primitive.h"
#include "snapshot/columns/graph.h"

/* A field, or an array with its elements after it. */
typedef struct kept_value {
    uint64_t bits;  /* an array's digest */
    uint32_t next;  /* of the same node */
    uint32_t index; /* an array's length */
    uint32_t count;
    uint8_t type;
    bool is_array;
    bool is_static;
    uint8_t unused;
} kept_value;

typedef struct value_table {
    const graph *heap;
    const uint32_t *firsts; /* by node: a position in `values`, or 0 */
    const kept_value *values;
    column_set set;
} value_table;

/* It is empty for a recording without values. Close it either way. */
bool value_table_open(value_table *table, const graph *heap, hl_error *error);
void value_table_close(value_table *table);

/* A table of only a few objects, with as much of their arrays as an event can have. It reads only those parts
 * of an HPROF file that they lie in. `chosen` has a bit for each node. */
bool value_table_open_chosen(value_table *table, const graph *heap, const uint64_t *chosen, hl_error *error);

#define EACH_VALUE(value, table, node)                                                                    \
    for (const kept_value *(value) = &(table)->values[(table)->firsts[node]]; (value) != (table)->values; \
         (value) = &(table)->values[(value)->next])

/* 0 if it is zero, or there is no such field. */
int64_t value_table_field(const value_table *table, uint32_t node, const char *name);

/* False if the table has none for this node. */
bool value_table_array(const value_table *table, uint32_t node, hl_array *array);

/* A String's characters. */
typedef struct string_contents {
    uint32_t array_node;
    hl_array array;
    bool is_utf16;
    uint32_t length; /* in chars */
} string_contents;

/* False if the table has none for this node. */
bool value_table_string(const value_table *table, uint32_t node, string_contents *string);

/* As much as was recorded, and at most so many chars. False if that is not all. */
bool string_put(buffer *out, const string_contents *string, uint32_t most_chars);

bool is_string_class(const hl_class *type);

#endif
