/* What the survey needs of one point, gathered without a graph of it. */
#ifndef ANALYSIS_LEAKS_MEASURE_READING_H
#define ANALYSIS_LEAKS_MEASURE_READING_H

#include "analysis/leaks/measure/departed.h"

typedef struct array_fill {
    hl_id id;
    uint32_t pointers;
    uint32_t elements;
} array_fill;

/* Zeroed to begin with. */
typedef struct reading {
    WORKER_STATE const survey *taken;
    hl_error *error;
    hl_id highest_id;
    uint64_t *survivors; /* those of the survey's `held_ids` that it has */
    hl_id last_survivor;
    departed gone;
    ARRAY(array_fill) arrays;
    ARRAY(hl_native_buffer) buffers;
    id_map set_fields;    /* by survey_field_key */
    id_set with_referent; /* references */
    hl_id last_element;
} reading;

/* It may run while the last dump gets its routes. The last point is read from its graph. */
bool reading_take(reading *self, const survey *taken, size_t point, hl_error *error);

/* Leaves it zeroed. */
void reading_free(reading *self);

#endif
