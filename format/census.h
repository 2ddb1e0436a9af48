/* Counts objects by class, dump after dump. A zeroed census is empty. */
#ifndef FORMAT_CENSUS_H
#define FORMAT_CENSUS_H

#include "base/containers/array.h"

#include <heaplapse/events.h>

typedef struct census_row {
    hl_counts counts;
    uint64_t previous_objects;
} census_row;

typedef struct census {
    ARRAY(census_row) rows; /* by class number - 1 */
    ARRAY(uint32_t) active; /* the classes with objects in this dump or the previous one */
} census;

/* False if memory is short. Counting then needs no more. */
bool census_add_class(census *tally);

static inline void census_count(census *tally, const hl_object *object, bool is_new) {
    census_row *row = &tally->rows.items[object->type->number - 1];
    if (row->counts.objects++ == 0 && row->previous_objects == 0) {
        tally->active.items[tally->active.count++] = object->type->number;
    }
    row->counts.bytes += object->size;
    row->counts.born += is_new;
    row->counts.returned += !is_new && object->returned;
}

/* Works out the deaths in each active row, and returns the sum of those rows. */
hl_counts census_close(census *tally);

/* Starts afresh. The next dump is compared with this one only if it was finished. */
void census_next_dump(census *tally, bool finished);
void census_free(census *tally);

void counts_add(hl_counts *sum, const hl_counts *part);

#endif
