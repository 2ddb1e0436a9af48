#include "agent/calls/counting/tally.h"

#include "base/containers/id_map.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 64 };

static bool is_same(const call_side *a, const call_side *b) {
    return a->object == b->object && a->type == b->type && a->method == b->method;
}

static tally_row *probe(const tally *self, const tally_row *row) {
    uint64_t methods = (uint64_t)row->caller.method << 32 | row->callee.method;
    uint64_t types = (uint64_t)row->caller.type << 32 | row->callee.type;
    uint64_t hash =
        hash_mix(hash_mix(methods) + hash_mix(types + (row->caller.object << 20)) + row->callee.object);
    for (;; hash++) {
        tally_row *slot = &self->slots[hash & (self->capacity - 1)];
        if (slot->count == 0 || (is_same(&slot->callee, &row->callee) &&
                                 is_same(&slot->caller, &row->caller) && slot->constructs == row->constructs))
            return slot;
    }
}

static bool make_room(tally *self) {
    if (4 * self->count < 3 * self->capacity) return true;
    tally larger = {.capacity = self->capacity ? 2 * self->capacity : FIRST_CAPACITY, .count = self->count};
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots) return false;
    for (size_t i = 0; i < self->capacity; i++) {
        if (self->slots[i].count != 0) *probe(&larger, &self->slots[i]) = self->slots[i];
    }
    free(self->slots);
    *self = larger;
    return true;
}

static bool names_object(const call_side *side) {
    return side->object != 0 && side->object != HL_FOLDED;
}

static bool take_room(atomic_int_fast64_t *room) {
    return atomic_load_explicit(room, memory_order_relaxed) > 0 && atomic_fetch_sub(room, 1) > 0;
}

bool tally_add(tally *self, tally_row row, atomic_int_fast64_t *room) {
    if (!make_room(self)) return false;
    tally_row *slot = probe(self, &row);
    /* An object that is followed keeps its creator: there are only so many. */
    bool is_detail = (names_object(&row.caller) || names_object(&row.callee)) &&
                     !(row.constructs && names_object(&row.callee));
    if (slot->count == 0 && is_detail && !take_room(room)) {
        if (row.caller.object != 0) row.caller.object = HL_FOLDED;
        if (row.callee.object != 0) row.callee.object = HL_FOLDED;
        slot = probe(self, &row);
    }
    self->count += slot->count == 0;
    row.count += slot->count;
    *slot = row;
    return true;
}

void tally_free(tally *self) {
    free(self->slots);
    *self = (tally){0};
}
