/* Memory that could be saved: equal strings and arrays, collections and arrays that are mostly room, and
 * boxes. Only what has a strong path counts. */
#ifndef ANALYSIS_WASTE_H
#define ANALYSIS_WASTE_H

#include "analysis/routes/routed_dump.h"
#include "snapshot/columns/value_table.h"

typedef struct duplicate_string {
    uint32_t node; /* a copy in the holder */
    uint32_t copies;
    uint64_t wasted_bytes;
    uint32_t holder; /* a route: that of the field which holds most of them, if one does */
    uint32_t holder_lead;
} duplicate_string;

/* Those of one class in one field that use under a quarter of their slots. */
typedef struct sparse_collections {
    uint32_t holder; /* a route */
    bool is_nested;  /* in the collection that the route leads to */
    uint32_t node;   /* the largest of them */
    uint32_t most_slots;
    uint64_t collections;
    uint64_t empty;
    uint64_t slots;
    uint64_t used_slots;
    uint64_t wasted_bytes;
} sparse_collections;

enum { SPARSE_BELOW_ONE_IN = 4 };

typedef enum waste_kind { DUPLICATE_ARRAYS, SPARSE_ARRAYS, BOXES, WASTE_KINDS } waste_kind;

/* Those of one kind and one class in one field. */
typedef struct wasteful_group {
    uint32_t holder; /* a route */
    uint32_t node;   /* the largest of them */
    uint64_t objects;
    uint64_t empty; /* sparse arrays that are all zeros or nulls */
    uint64_t wasted_bytes;
} wasteful_group;

typedef ARRAY(wasteful_group) wasteful_list;

typedef struct waste_report {
    class_fact *facts;
    route_map map;
    routed_dump dump;
    const value_table *values;
    ARRAY(duplicate_string) strings; /* both most wasteful first */
    ARRAY(sparse_collections) collections;
    uint64_t string_bytes;
    uint64_t collection_bytes;
    wasteful_list groups[WASTE_KINDS];
    uint64_t group_bytes[WASTE_KINDS];
    uint32_t reference_bytes;
} waste_report;

/* The recording must have values. Free the report either way. */
bool waste_find(waste_report *report, const source *recording, uint32_t dump, hl_error *error);
void waste_free(waste_report *report);

#endif
