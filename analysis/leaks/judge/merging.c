#include "analysis/leaks/judge/merging.h"

#include <math.h>

/* One or two pointers to something large do not make it a part of the leak. */
enum { LEAST_SHARED_OBJECTS = 3 };

typedef struct merger {
    finding *all;
    const holding_list *found;
    const points *at;
} merger;

static uint32_t leader_of(const merger *self, uint32_t position) {
    finding *all = self->all;
    for (; all[position].leader != position; position = all[position].leader)
        all[position].leader = all[all[position].leader].leader;
    return position;
}

static bool is_leak(const merger *self, uint32_t position) {
    return self->all[leader_of(self, position)].judged == LEAKS;
}

/* A leak leads what is none, one with entries leads a mere array, and otherwise the larger leads. */
static double claim_of(const merger *self, uint32_t position) {
    if (self->all[position].judged != LEAKS) return -INFINITY;
    series size = holding_size(&self->found->all.items[position]);
    double growth = fmax(1, series_change(&size, self->at));
    return self->all[position].form == BY_SIZE || self->all[position].form == BY_REPEATS ? -1 / growth
                                                                                         : growth;
}

static void merge(merger *self, uint32_t one, uint32_t other) {
    one = leader_of(self, one);
    other = leader_of(self, other);
    if (one == other) return;
    finding *whole = &self->all[claim_of(self, one) > claim_of(self, other) ? one : other];
    finding *part = &self->all[whole == &self->all[one] ? other : one];
    part->leader = whole->leader;
    series_add(&whole->bytes, &part->bytes, 1);
    series_add(&whole->native_bytes, &part->native_bytes, 1);
    series_add(&whole->entry_objects, &part->entry_objects, 1);
    series_add(&whole->entry_bytes, &part->entry_bytes, 1);
    whole->loaders_gained += part->loaders_gained;
}

static bool belong_together(const merger *self, const holding_link *link) {
    const holding *from = &self->found->all.items[link->from];
    const holding *to = &self->found->all.items[link->to];
    double entries = series_change(holding_fill(from, self->at), self->at);
    if (link->is_weak)
        return self->all[link->from].judged == FOLLOWS_KEYS && is_leak(self, link->to) &&
               link->count >= entries / 4;
    bool most_point_there = self->all[link->from].is_rising && link->count >= entries / 2;
    bool holds_most = link->count >= LEAST_SHARED_OBJECTS && to->gained > 0 && link->count >= to->gained / 2;
    bool is_below = self->found->of_route[survey_route(self->found->taken, to->head)->parent] == link->from;
    if (is_below && to->grows_in_old_owners) return false;
    return (is_leak(self, link->to) && most_point_there) ||
           (is_leak(self, link->from) && (holds_most || (most_point_there && is_below)));
}

/* Those that one field is blamed for share a key, and so do the arrays that one object keeps side by side. */
static uint64_t sibling_key(const merger *self, uint32_t position, bool by_owner) {
    const survey *taken = self->found->taken;
    uint32_t head = self->found->all.items[position].head;
    const route *each = survey_route(taken, head);
    if (by_owner)
        return each->step.kind == HL_POINTER_FIELD && each->step.target->flags & HL_CLASS_ARRAY ? each->parent
                                                                                                : 0;
    return survey_route(taken, blamed_for(taken, holder_of(taken, head)))->slot;
}

static bool merge_siblings(merger *self, bool by_owner) {
    id_map leaks = {0};
    bool ok = true;
    for (uint32_t position = 1; ok && position < self->found->all.count; position++) {
        uint64_t key = self->all[position].judged == LEAKS ? sibling_key(self, position, by_owner) : 0;
        ok = key == 0 || id_map_put(&leaks, key, position);
    }
    for (uint32_t position = 1; ok && leaks.count > 0 && position < self->found->all.count; position++) {
        const finding *each = &self->all[position];
        bool grows = each->judged == LEAKS || (each->judged == TOO_EARLY || each->is_rising || by_owner) *
                                                      series_change(&each->bytes, self->at) >
                                                  0;
        uint64_t key = grows ? sibling_key(self, position, by_owner) : 0;
        if (key != 0 && id_map_get(&leaks, key) != 0)
            merge(self, position, (uint32_t)id_map_get(&leaks, key));
    }
    id_map_free(&leaks);
    return ok;
}

bool findings_merge(finding *all, const holding_list *found, const link_list *links) {
    enum { MOST_REMOVES = 4 }; /* at which a holding follows a leak */
    merger self = {all, found, &found->taken->points};
    if (!merge_siblings(&self, false) || !merge_siblings(&self, true)) return false;
    for (int round = 0; round < MOST_REMOVES; round++) {
        for (size_t i = 0; i < links->all.count; i++) {
            const holding_link *link = &links->all.items[i];
            if (link->to != 0 && belong_together(&self, link)) merge(&self, link->from, link->to);
        }
    }
    for (uint32_t position = 1; position < found->all.count; position++)
        all[position].leader = leader_of(&self, position);
    return true;
}
