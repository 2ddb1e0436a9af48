#include "analysis/leaks/attribute/moves.h"

#include "analysis/leaks/attribute/holdings.h"
#include "base/os/bulk.h"

#include <math.h>

enum { LEAST_MOVED = 8 };

/* What a structure holds through one field of its entries, or as elements. */
typedef struct contents {
    uint32_t structure;
    uint32_t class_key; /* of its heaviest route */
    double heaviest;
    double bytes; /* at the last point, with all below */
    series objects;
    series surplus;  /* over what the structure's fill at the time accounts for */
    series taken_in; /* the objects that are counted to it, or if negative from it */
} contents;

typedef struct mover {
    survey *taken;
    const structure_list *structures;
    ARRAY(contents) all; /* the first is unused */
    uint32_t *of_route;  /* the nearest contents at or above it */
    uint32_t *heaviest;  /* by structure */
} mover;

static const series *fill_for(const mover *self, const contents *each) {
    const structure *whole = &self->structures->all.items[each->structure];
    return fill_of(&whole->links, &whole->elements, &self->taken->points);
}

static bool add_route(mover *self, id_map *positions, uint32_t number, double bytes) {
    const route *each = survey_route(self->taken, number);
    uint32_t whole = self->structures->of_route[each->parent];
    uint64_t key = (uint64_t)whole << 32 | each->label;
    uint32_t position = (uint32_t)id_map_get(positions, key);
    if (position == 0) {
        position = (uint32_t)self->all.count;
        if (!array_push(&self->all, (contents){.structure = whole}) || !id_map_put(positions, key, position))
            return false;
    }
    contents *own = &self->all.items[self->of_route[number] = position];
    series objects = survey_series(self->taken, number, OBJECTS);
    series_add(&own->objects, &objects, 1);
    own->bytes += bytes;
    if (bytes > own->heaviest) own->class_key = each->target_key;
    own->heaviest = fmax(own->heaviest, bytes);
    if (own->bytes > self->all.items[self->heaviest[whole]].bytes) self->heaviest[whole] = position;
    return true;
}

static bool gather(mover *self, const uint8_t *roles, hl_error *error) {
    const survey *taken = self->taken;
    double *bytes = NULL;
    id_map positions = {0};
    bool ok = BULK(bytes, taken->map.routes.count, error) && array_push(&self->all, (contents){0});
    for (uint32_t number = (uint32_t)taken->map.routes.count - 1; ok && number > 0; number--) {
        const route *each = survey_route(taken, number);
        bytes[number] += (double)taken->tallies[taken->points.count - 1][number].of[BYTES];
        bytes[each->parent] += bytes[number];
        bool is_content = roles[each->parent] & ROLE_CHANGES && hop_is_internal(&each->step, taken->facts) &&
                          !(roles[number] & ROLE_LINK) && !(survey_traits(taken, number) & TRAIT_CONTAINER);
        ok = !is_content || add_route(self, &positions, number, bytes[number]);
    }
    id_map_free(&positions);
    bulk_free(bytes);
    return ok || fail_memory(error);
}

/* Only where about every entry has an object of its own does the fill say how many there were. */
static void find_surplus(const mover *self, contents *each) {
    const points *at = &self->taken->points;
    const series *fill = fill_for(self, each);
    double share = series_last(&each->objects, at) / fmax(1, series_last(fill, at));
    if (each != &self->all.items[self->heaviest[each->structure]] || share < 0.4 || share > 1) return;
    each->surplus = each->objects;
    series_add(&each->surplus, fill, -share);
}

/* What the other has gained is all that can have been replaced. */
static void count_back(const points *at, contents *holder, contents *former) {
    for (size_t point = 0; point + 1 < at->count; point++) {
        double gained =
            series_last(&former->objects, at) - former->objects.at[point] - former->taken_in.at[point];
        double moved = fmax(0, fmin(fmin(holder->surplus.at[point], -former->surplus.at[point]), gained));
        holder->surplus.at[point] -= moved;
        holder->taken_in.at[point] -= moved;
        former->surplus.at[point] += moved;
        former->taken_in.at[point] += moved;
    }
}

static int by_class_and_surplus(const void *left, const void *right) {
    const contents *a = *(const contents *const *)left;
    const contents *b = *(const contents *const *)right;
    if (a->class_key != b->class_key) return COMPARE(a->class_key, b->class_key);
    return a->surplus.at[0] != b->surplus.at[0] ? COMPARE(b->surplus.at[0], a->surplus.at[0]) : COMPARE(a, b);
}

/* Within each class the largest surplus meets the largest shortfall, and so on inwards. */
static bool pair_up(mover *self, bool *has_moves) {
    ARRAY(contents *) uneven = {0};
    bool ok = true;
    for (contents *each = self->all.items + 1; ok && each < self->all.items + self->all.count; each++) {
        find_surplus(self, each);
        ok = fabs(each->surplus.at[0]) < LEAST_MOVED || array_push(&uneven, each);
    }
    array_sort(&uneven, by_class_and_surplus);
    for (size_t first = 0, end = 0; first < uneven.count; first = end) {
        while (end < uneven.count && uneven.items[end]->class_key == uneven.items[first]->class_key) end++;
        for (size_t last = end - 1; first < last && uneven.items[first]->surplus.at[0] > 0 &&
                                    uneven.items[last]->surplus.at[0] < 0;) {
            count_back(&self->taken->points, uneven.items[first], uneven.items[last]);
            *has_moves = true;
            uneven.items[first]->surplus.at[0] < 1 ? first++ : last--;
        }
    }
    array_free(&uneven);
    return ok;
}

static void correct_route(survey *taken, uint32_t number, const contents *own) {
    const points *at = &taken->points;
    const uint64_t *last = taken->tallies[at->count - 1][number].of;
    static const measure sources[][2] = {
        {OBJECTS, OBJECTS},   {BYTES, BYTES},       {NATIVE_BYTES, NATIVE_BYTES},
        {POINTERS, POINTERS}, {ELEMENTS, ELEMENTS}, {KEPT, OBJECTS},
        {STAYED, OBJECTS},    {STAYED_BYTES, BYTES}};
    for (size_t point = 0; point + 1 < at->count; point++) {
        double share = own->taken_in.at[point] / series_last(&own->objects, at);
        for (size_t i = 0; share != 0 && i < COUNT_OF(sources); i++) {
            bool is_of_next = sources[i][0] == STAYED || sources[i][0] == STAYED_BYTES;
            uint64_t *value = &taken->tallies[point + is_of_next][number].of[sources[i][0]];
            *value = (uint64_t)fmax(0, round((double)*value + share * (double)last[sources[i][1]]));
        }
    }
}

bool moves_settle(survey *taken, const structure_list *structures, uint8_t *roles, bool *has_moves,
                  hl_error *error) {
    mover self = {taken, structures, .all = {0}};
    BULK(self.of_route, taken->map.routes.count, error);
    bool ok = BULK(self.heaviest, structures->all.count, error) && gather(&self, roles, error) &&
              (pair_up(&self, has_moves) || fail_memory(error));
    for (uint32_t number = 1; ok && number < taken->map.routes.count; number++) {
        uint32_t parent = survey_route(taken, number)->parent;
        const contents *own = &self.all.items[self.of_route[number]];
        double gained = self.of_route[number] ? series_change(fill_for(&self, own), &taken->points) : 0;
        if (gained >= LEAST_MOVED && own->surplus.at[0] >= gained * 3 / 4) roles[parent] |= ROLE_MOVED_IN;
        if (series_is_constant(&own->taken_in, &taken->points)) self.of_route[number] = self.of_route[parent];
        if (self.of_route[number] != 0) correct_route(taken, number, &self.all.items[self.of_route[number]]);
    }
    array_free(&self.all);
    bulk_free(self.of_route);
    bulk_free(self.heaviest);
    return ok;
}
