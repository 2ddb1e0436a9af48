/* How each of the collections of JDK 8 to 25 keeps its contents. */
#ifndef ANALYSIS_VALUES_COLLECTION_FORMS_H
#define ANALYSIS_VALUES_COLLECTION_FORMS_H

#include "analysis/values/collections.h"

typedef enum storage {
    IN_ARRAY, /* up to the size that `detail` names, or all of it */
    IN_SLOTS, /* of an array, without the nulls */
    IN_RING,  /* the same, from the place that `detail` names */
    IN_PAIRS, /* of slots */
    IN_BUCKETS,
    IN_CHAIN, /* from the first node, along the field that `detail` names */
    IN_QUEUE, /* the same, where a node without an item is spent */
    IN_TREE,
    IN_FIELDS, /* two elements, or a key and a value */
    IN_COPIES,
    IN_ENUM_SLOTS,
    IN_ENUM_BITS,
    IN_OTHER, /* another collection, or the keys of a map */
    IN_OTHERS_VALUES,
    IN_OTHERS_RANGE,
    IN_OTHERS_REVERSE, /* unless `detail` is set and the view has bounds */
    IN_NOTHING
} storage;

typedef struct collection_form {
    const char *name; /* after java.util. */
    collection_kind kind;
    storage kept;
    const char *field; /* where JDKs differ, the names are joined by | */
    const char *detail;
} collection_form;

/* That of the nearest of its ancestors that has one, or null. */
const collection_form *collection_form_of(const hl_class *type);

#endif
