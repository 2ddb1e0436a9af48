/* Merges shortest paths by their form. A *route* is a series of fields and classes, whichever objects fill
 * it, so it means the same in every dump. The links of a chain or a tree all share one route. */
#ifndef ANALYSIS_ROUTES_H
#define ANALYSIS_ROUTES_H

#include "analysis/routes/hop.h"

/* Past these, an object shares the route of its holder. */
enum { MAX_ROUTES = 1 << 20, MAX_ROUTE_DEPTH = 200 };

typedef struct route {
    uint32_t parent; /* lower than its own number; route 0 stands for the roots */
    uint32_t depth;
    uint32_t slot; /* the first route with this parent and field: they differ only in their target's class */
    uint32_t label;
    uint32_t target_key;
    uint32_t turns_to; /* the highest route above that its objects lead back to, as a tree's nodes do; or 0 */
    hop step;
    hop link; /* from one of its objects to the next, if it is_repeated */
} route;

/* Set `facts` and zero the rest. */
typedef struct route_map {
    const class_fact *facts;
    ARRAY(route) routes;
    id_map transitions;
    id_map slots;
} route_map;

/* The route of each node, or 0 for one without a strong path. Null on failure; free it with bulk_free. */
uint32_t *routes_assign(route_map *map, const graph *heap, const path_tree *tree, hl_error *error);
void routes_free(route_map *map);

/* Where a step leads from a route, if some object has gone that way; otherwise 0. It reads only the step's
 * start, its kinds, its index or method, and its target. */
uint32_t route_known(const route_map *map, uint32_t from, const hop *step);

/* The same, making a new route if need be. 0 if memory is short. */
uint32_t route_after(route_map *map, uint32_t from, const hop *step);

/* Its steps from the root. False if memory is short. */
bool route_steps(const route_map *map, uint32_t number, hop_list *steps);

/* The route whose last step is the field that holds this one: the nearest that is not inside a collection. */
uint32_t route_holder(const route_map *map, uint32_t number);

/* That field's name, or words in brackets if there is none. */
void route_put_holder(buffer *out, const route_map *map, uint32_t number);

#endif
