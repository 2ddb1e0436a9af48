/* The objects of one dump that meet some conditions, in an order, a page at a time. */
#ifndef ANALYSIS_OBJECTS_OBJECT_LIST_H
#define ANALYSIS_OBJECTS_OBJECT_LIST_H

#include "snapshot/columns/births.h"
#include "snapshot/snapshot.h"

/* The second and third are largest first, and the last is youngest first. Ties go by id. */
typedef enum object_order { ORDER_BY_ID, ORDER_BY_RETAINED, ORDER_BY_BYTES, ORDER_BY_BIRTH } object_order;

/* A null pattern, and 0 for a dump or a node, is no condition. */
typedef struct object_query {
    const char *class_pattern;
    uint32_t born_from; /* these two are dumps' numbers, as is a listed object's birth */
    uint32_t born_to;
    uint32_t alive_at;
    uint32_t dead_by;
    const char *holder_pattern; /* for the field that holds it, as route_put_holder has that */
    uint32_t under;             /* a node that retains it */
    uint32_t like;              /* a node that has its route */
    object_order order;
    uint64_t skip;
    uint64_t top;
} object_query;

typedef struct listed_object {
    uint64_t rank; /* higher comes first */
    uint32_t node;
    uint32_t born;
} listed_object;

typedef struct object_list {
    listed_object *items; /* the page is those from the query's `skip` on */
    size_t count;
    uint64_t found; /* these two are of all pages */
    uint64_t bytes;
} object_list;

/* Free the list either way. */
bool objects_list(object_list *list, snapshot *dump, const object_query *query, hl_error *error);
void object_list_free(object_list *list);

#endif
