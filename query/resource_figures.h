/* A dump's resources, as answers give them. */
#ifndef QUERY_RESOURCE_FIGURES_H
#define QUERY_RESOURCE_FIGURES_H

#include "query/query.h"

/* The members of hl_resources, and `native_bytes`. The second has a list for each, with an item for each
 * dump. */
extern const shape resources_shape;
extern const shape resource_series_shape;

/* Each adds the member `resources`, unless there are none to give. */
void put_resources(json_t *row, const dump_summary *dump);
void put_resource_series(json_t *answer, const summary *recording);

#endif
