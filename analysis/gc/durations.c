#include "analysis/gc/durations.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_VALUES = 30000, FIRST_ROUNDING = 1000000 };

static bool count_in(id_map *counts, uint64_t ns, uint64_t beyond, uint64_t times) {
    uint64_t step = 1;
    while (beyond != 0 && ns / step >= beyond) step *= 10;
    uint64_t key = (ns + step / 2) / step * step + 1;
    return id_map_put(counts, key, id_map_get(counts, key) + times);
}

static bool round_further(durations *self) {
    id_map rounded = {0};
    self->beyond = self->beyond ? self->beyond / 10 : FIRST_ROUNDING;
    bool ok = true;
    for (size_t i = 0; ok && i < self->counts.capacity; i++) {
        const id_map_slot *slot = &self->counts.slots[i];
        if (slot->key) ok = count_in(&rounded, slot->key - 1, self->beyond, slot->value);
    }
    id_map_free(&self->counts);
    self->counts = rounded;
    return ok;
}

bool durations_add(durations *self, double ns) {
    self->count++;
    self->total_ns += ns;
    self->longest_ns = fmax(self->longest_ns, ns);
    return count_in(&self->counts, (uint64_t)ns, self->beyond, 1) &&
           (self->counts.count <= MOST_VALUES || round_further(self));
}

static int by_key(const void *first, const void *second) {
    const id_map_slot *a = first;
    const id_map_slot *b = second;
    return (a->key > b->key) - (a->key < b->key);
}

bool durations_percentiles(const durations *self, const double *percents, double *ns, size_t count) {
    id_map_slot *sorted = malloc((self->counts.count + 1) * sizeof *sorted);
    if (!sorted) return false;
    size_t values = 0;
    for (size_t i = 0; i < self->counts.capacity; i++) {
        if (self->counts.slots[i].key) sorted[values++] = self->counts.slots[i];
    }
    qsort(sorted, values, sizeof *sorted, by_key);
    uint64_t passed = 0;
    for (size_t i = 0, at = 0; i < count; i++) {
        uint64_t rank = (uint64_t)ceil(percents[i] * (double)self->count / 100 - 1e-6);
        while (at + 1 < values && passed + sorted[at].value < rank) passed += sorted[at++].value;
        ns[i] = values ? fmin((double)(sorted[at].key - 1), self->longest_ns) : NAN;
    }
    free(sorted);
    return true;
}

void durations_free(durations *self) {
    id_map_free(&self->counts);
}
