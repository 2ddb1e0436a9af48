/* The JDK's collections as a programmer sees them: elements, or keys and values. */
#ifndef ANALYSIS_VALUES_COLLECTIONS_H
#define ANALYSIS_VALUES_COLLECTIONS_H

#include "snapshot/columns/value_table.h"

typedef enum collection_kind { NO_COLLECTION, OF_ELEMENTS, OF_ENTRIES } collection_kind;

/* Nodes, where 0 is null. Only a map has keys. */
typedef struct collection_item {
    uint32_t key;
    uint32_t value;
} collection_item;

/* False ends the walk. */
typedef bool item_visitor(void *context, collection_item item);

/* An array of references counts, and so does a program's subclass of a collection. */
collection_kind collection_kind_of(const hl_class *type);

/* In the order of its iterator, where that is defined. `values` may be null; nulls at the end of a list are
 * then missed, and what is kept as bits or bounds, as in an EnumSet or a subList, is not known. False if it
 * is not known, or memory is short. */
bool collection_walk(const graph *heap, const value_table *values, uint32_t node, item_visitor *visit,
                     void *context);

#endif
