#include "format/census.h"

bool census_add_class(census *tally) {
    return array_reserve(&tally->active, tally->rows.count + 1) &&
           array_push(&tally->rows, (census_row){{0}, 0});
}

void counts_add(hl_counts *sum, const hl_counts *part) {
    sum->objects += part->objects;
    sum->bytes += part->bytes;
    sum->born += part->born;
    sum->returned += part->returned;
    sum->died += part->died;
}

hl_counts census_close(census *tally) {
    hl_counts sum = {0};
    for (size_t i = 0; i < tally->active.count; i++) {
        census_row *row = &tally->rows.items[tally->active.items[i] - 1];
        uint64_t stayed = row->counts.objects - row->counts.born - row->counts.returned;
        row->counts.died = row->previous_objects > stayed ? row->previous_objects - stayed : 0;
        counts_add(&sum, &row->counts);
    }
    return sum;
}

void census_next_dump(census *tally, bool finished) {
    size_t kept = 0;
    for (size_t i = 0; i < tally->active.count; i++) {
        uint32_t number = tally->active.items[i];
        census_row *row = &tally->rows.items[number - 1];
        *row = (census_row){.previous_objects = finished ? row->counts.objects : row->previous_objects};
        if (row->previous_objects > 0) tally->active.items[kept++] = number;
    }
    tally->active.count = kept;
}

void census_free(census *tally) {
    array_free(&tally->rows);
    array_free(&tally->active);
}
