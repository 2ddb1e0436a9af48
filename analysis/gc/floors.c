#include "analysis/gc/floors.h"

#include <math.h>

static double progress_of(const floor_series *self, const heap_floor *floor) {
    double by_time = (floor->at - self->first.at) / (self->last.at - self->first.at);
    double by_work =
        (floor->allocated - self->first.allocated) / (self->last.allocated - self->first.allocated);
    if (isnan(by_time) || isnan(by_work)) return fmax(0, fmax(by_time, by_work));
    return (by_time + by_work) / 2;
}

size_t floors_cut(const floor_series *self, size_t parts, heap_floor *floors) {
    size_t count = 0;
    double latest_part = -1;
    for (size_t i = 0; i < self->count; i++) {
        heap_floor each = self->items[i];
        each.progress = progress_of(self, &each);
        double part = fmin((double)parts - 1, floor(each.progress * (double)parts));
        if (part > latest_part) {
            floors[count++] = each;
            latest_part = part;
        }
        heap_floor *lowest = &floors[count - 1];
        bool is_whole = lowest->is_whole || each.is_whole;
        if (each.bytes < lowest->bytes) *lowest = each;
        lowest->is_whole = is_whole;
    }
    return count;
}

void floors_add(floor_series *self, heap_floor reading) {
    if (self->count == 0) self->first = self->last = reading;
    reading.at = fmax(reading.at, self->last.at);
    reading.allocated = fmax(reading.allocated, self->last.allocated);
    if (self->count == MOST_FLOORS) self->count = floors_cut(self, MOST_FLOORS / 2, self->items);
    self->items[self->count++] = self->last = reading;
}
