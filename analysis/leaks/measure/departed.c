#include "analysis/leaks/measure/departed.h"

#include "base/os/bulk.h"

/* The order in which ways to an object are tried. */
typedef enum turn { BY_KNOWN_WAY, BY_NEW_WAY, BY_LOCAL, BY_SOFT_REFERENCE, TURNS } turn;

typedef struct router {
    departed *gone;
    survey *taken;
    turn now;
    ARRAY(uint32_t) pointers[TURNS]; /* positions of those that wait for that turn */
    hl_error *error;
} router;

bool departed_add_object(departed *gone, const hl_object *object, hl_error *error) {
    if (!BULK_RESERVE(gone->objects, gone->object_count + 1, error)) return false;
    gone->objects[gone->object_count++] =
        (departed_object){object->id, object->size, .type = object->type->number};
    return true;
}

bool departed_add_pointer(departed *gone, const hl_pointer *pointer, hl_error *error) {
    if (pointer->strength == HL_WEAK || pointer->strength == HL_PHANTOM) return true;
    if (gone->pointer_count >= GRAPH_MAX_POINTERS)
        return fail(error, HL_OVER_LIMIT, "a dump to analyse may have at most %d pointers",
                    GRAPH_MAX_POINTERS);
    if (!BULK_RESERVE(gone->pointers, gone->pointer_count + 1, error)) return false;
    gone->pointers[gone->pointer_count++] = (departed_pointer){
        pointer->from, pointer->to, pointer->index, 0, (uint8_t)pointer->kind, (uint8_t)pointer->strength};
    return true;
}

/* Puts the objects in order of id. Of an id that a damaged file has twice, one is kept. */
static bool index_objects(departed *gone, hl_error *error) {
    id_set ids = {0};
    for (size_t i = 0; i < gone->object_count; i++) id_set_add(&ids, gone->objects[i].id);
    departed_object *sorted = NULL;
    if (!id_index_build(&gone->index, &ids)) return fail_memory(error);
    if (!BULK(sorted, gone->index.count + 1, error)) return false;
    for (size_t i = 0; i < gone->object_count; i++)
        sorted[id_index_find(&gone->index, gone->objects[i].id) - 1] = gone->objects[i];
    bulk_free(gone->objects);
    gone->objects = sorted;
    gone->object_count = gone->index.count;
    return true;
}

static hop step_to(const router *self, const departed_object *object) {
    const source *recording = self->taken->recording;
    bool is_mirror = self->taken->facts[object->type].traits & TRAIT_MIRROR;
    return (hop){.target = source_class(recording, object->type),
                 .mirrored = is_mirror ? source_mirrored(recording, object->id) : NULL};
}

static bool settle(router *self, departed_object *object, uint32_t number) {
    bool ok = (object->route = number) != 0;
    for (uint32_t at = object->first_pointer; ok && at != 0; at = self->gone->pointers[at - 1].next)
        ok = array_push(&self->pointers[self->now], at - 1);
    return ok || fail_memory(self->error);
}

/* An object that is still held is described as if it had departed. Its route is 0 if there is no such object.
 */
static departed_object source_of(const router *self, hl_id id) {
    const departed_object *object = departed_find(self->gone, id);
    if (object) return *object;
    const routed_dump *last = &self->taken->last;
    uint32_t node = id_index_find(&last->heap->index, id);
    return (departed_object){id, .type = last->heap->types[node], .route = last->routes[node]};
}

static bool follow(router *self, uint32_t position) {
    const departed_pointer *pointer = &self->gone->pointers[position];
    departed_object *to = departed_find(self->gone, pointer->to);
    if (!to || to->route != 0) return true;
    departed_object from = source_of(self, pointer->from);
    if (from.route == 0) return true;
    hop step = step_to(self, to);
    step.kind = (hl_pointer_kind)pointer->kind;
    step.index = pointer->index;
    uint32_t number = route_known(&self->taken->map, from.route, &step);
    turn due = pointer->strength != HL_STRONG ? BY_SOFT_REFERENCE : number != 0 ? BY_KNOWN_WAY : BY_NEW_WAY;
    if (due > self->now) return array_push(&self->pointers[due], position) || fail_memory(self->error);
    if (number == 0) {
        const source *recording = self->taken->recording;
        step = hop_between(recording, &(hl_object){from.id, .type = source_class(recording, from.type)},
                           &(hl_object){to->id, .type = step.target}, step.kind, step.index);
        number = route_after(&self->taken->map, from.route, &step);
    }
    to->is_waiting = from.is_waiting || pointer->strength == HL_SOFT ||
                     (pointer->strength == HL_FINAL && !id_set_has(&self->gone->queued, from.id));
    return settle(self, to, number);
}

static bool start_at_root(router *self, const hl_root *root) {
    departed_object *object = departed_find(self->gone, root->object);
    if (!object || object->route != 0) return true;
    hop step = step_to(self, object);
    step.start = FROM_ROOT;
    step.root_kind = root->kind;
    step.method = root->method;
    turn due = root->thread != 0 && root->kind != HL_ROOT_THREAD                          ? BY_LOCAL
               : root->kind == HL_ROOT_THREAD || route_known(&self->taken->map, 0, &step) ? BY_KNOWN_WAY
                                                                                          : BY_NEW_WAY;
    return due > self->now || settle(self, object, route_after(&self->taken->map, 0, &step));
}

static bool start_at_settled_classes(router *self) {
    bool ok = true;
    for (departed_object *each = self->gone->objects;
         ok && each < self->gone->objects + self->gone->object_count; each++) {
        hop step = step_to(self, each);
        step.start = FROM_SETTLED_CLASS;
        if (step.mirrored && self->taken->facts[step.mirrored->number].is_settled)
            ok = settle(self, each, route_after(&self->taken->map, 0, &step));
    }
    return ok;
}

/* An instance keeps its class, and through that a loader, which no event says. */
static bool link_classes(router *self) {
    departed *gone = self->gone;
    bool ok = true;
    for (size_t i = 0; ok && i < gone->object_count; i++) {
        const departed_object *each = &gone->objects[i];
        hl_id mirror = source_class(self->taken->recording, each->type)->object;
        if (!self->taken->facts[each->type].is_settled && departed_find(gone, mirror))
            ok = departed_add_pointer(gone, &(hl_pointer){each->id, mirror, .kind = LINK_TO_CLASS},
                                      self->error);
    }
    return ok;
}

static bool chain_pointers(router *self) {
    departed *gone = self->gone;
    for (uint32_t at = (uint32_t)gone->pointer_count; at > 0; at--) {
        departed_pointer *pointer = &gone->pointers[at - 1];
        departed_object *from = departed_find(gone, pointer->from);
        if (from) pointer->next = from->first_pointer;
        if (from) from->first_pointer = at;
        if (!from && !array_push(&self->pointers[BY_KNOWN_WAY], at - 1)) return fail_memory(self->error);
    }
    return true;
}

bool departed_route(departed *gone, survey *taken, hl_error *error) {
    router self = {gone, taken, .error = error};
    bool ok = index_objects(gone, error) && link_classes(&self) && chain_pointers(&self) &&
              start_at_settled_classes(&self);
    for (; self.now < TURNS; self.now++) {
        for (size_t i = 0; ok && i < gone->roots.count; i++) ok = start_at_root(&self, &gone->roots.items[i]);
        for (size_t i = 0; ok && i < self.pointers[self.now].count; i++)
            ok = follow(&self, self.pointers[self.now].items[i]);
        array_free(&self.pointers[self.now]);
    }
    return ok;
}

void departed_free(departed *gone) {
    bulk_free(gone->objects);
    bulk_free(gone->pointers);
    array_free(&gone->roots);
    id_set_free(&gone->queued);
    id_index_free(&gone->index);
    *gone = (departed){0};
}
